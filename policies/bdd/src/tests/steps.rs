use a0kit_sdk::testing::Fixture;

use super::{NONE, lines};
use crate::bdd::swallowed_failure::RULE;

/// The code is the body of a step, from line 2 on.
fn step(code: &str) -> Fixture {
    let script = format!("When('a', async ({{ page, $test }}: any) => {{\n{code}\n}});\n");
    Fixture::new().file("tests/e2e/steps/a.steps.ts", script)
}

#[test]
fn each_way_to_lose_a_failure_is_an_error() {
    let swallowing = [
        "try { await act(); } catch (error) {}",
        "try { await act(); } catch {}",
        "try { await act(); } catch (error) {\n}",
        "try { await act(); } catch (error) { /* throw */ }",
        "try { await act(); } catch (error) { console.log(error); }",
        "try { await act(); } catch { works = false; }",
        "await expect(row).toBeVisible().catch(() => {});",
        "await act().catch(() => null); // unexpected",
        "await act()?.catch (function () {});",
        "await act().catch(console.warn);",
        "const ignore = () => {}; await act().catch(ignore);",
        "await act().then(() => {}, () => {});",
        "await Promise.allSettled([act()]);",
        "try { await act(); } finally { return; }",
        "expect(row).not.toBeVisible();",
        "void expect.poll(count).toBe(1);",
        "$test.skip();",
        "await page.evaluate(() => 1).catch(() => {});",
    ];
    for code in swallowing {
        assert_eq!(lines(&RULE, &step(code)), [2], "{code}");
        assert_eq!(step(code).check(&RULE).findings[0].lowered, None, "{code}");
    }
}

#[test]
fn code_that_still_fails_or_runs_in_the_page_passes() {
    let honest = [
        "// never write .catch(() => {}) here",
        "const sample = 'try { f() } catch (e) {}';",
        "await act().catch((error) => {\nthrow new Error('failed: ' + error);\n});",
        "await act().catch((error) => Promise.reject(error));",
        "await new Promise((resolve, reject) => act().then(resolve, reject));",
        "try { await act(); } catch (error) { expect(error.message).toContain('full'); }",
        "function explain(error) { throw error; } try { await act(); } catch (error) { explain(error); }",
        "try { await act(); } finally { rows.forEach((row) => { return row.close(); }); }",
        "const results = await Promise.allSettled([act()]);",
        "expect(await row.count()).toBe(1); return expect(row).toBeVisible();",
        "await page.evaluate(() => { try { stub(); } catch { /* read-only */ } });",
        "const stub = () => { try { patch(); } catch {} }; await page.addInitScript(stub);",
    ];
    for code in honest {
        assert_eq!(lines(&RULE, &step(code)), NONE, "{code}");
    }
}

#[test]
fn an_error_that_is_kept_is_only_a_warning() {
    let findings =
        step("try { await act(); } catch (error) { refusal = error; }").check(&RULE).findings;
    assert!(findings[0].lowered.is_some());
}

#[test]
fn helpers_and_javascript_are_read_and_libraries_are_not() {
    let paths = ["lib/a.ts", "a.js", "a.CJS", "node_modules/a/a.js", "notes.md"];
    let fixture = paths.iter().fold(Fixture::new(), |fixture, path| {
        fixture.file(&format!("tests/e2e/steps/{path}"), "try { act(); } catch {}")
    });
    assert_eq!(lines(&RULE, &fixture), [1, 1, 1]);
}
