//! `a0kit new plugin`.

use crate::support::Sandbox;

#[test]
fn a_new_plugin_passes_without_a_warning() {
    let folder = Sandbox::empty();
    // YAML 1.1 reads a bare `no` as a boolean.
    for (dir, name, profile) in
        [("Agent-Zero-Plugin-Say-Hi", "say_hi", "plugin"), ("no", "no", "hub")]
    {
        folder.a0kit(&format!("new plugin {dir} --profile {profile}")).exits(0);
        let output = folder.a0kit(&format!("check {dir} --locked --format json")).exits(0);
        let plugin = &output.json()["plugins"][0];
        assert_eq!([&plugin["name"], &plugin["profile"]], [name, profile]);
        assert_eq!(output.rules_that("warn"), [""; 0]);
        assert_eq!(output.result("thumbnail/placeholder")["status"], "pass");
        assert!(folder.path(dir).join("webui/thumbnail.png").metadata().unwrap().len() < 20_480);
    }
    folder.sh("! grep -rIF '{{' --exclude-dir=.github . && ! cmp -s */webui/thumbnail.png");
}

#[test]
fn the_doctor_finds_a_missing_dependency_a_wrong_setting_and_a_broken_import_and_needs_no_demo_file()
 {
    let a0 = Sandbox::empty();
    a0.a0kit("new plugin usr/plugins/demo").exits(0);
    a0.write("helpers/api.py", "ApiHandler = Input = Output = Request = dict\n");
    a0.write("helpers/extension.py", "Extension = dict\n");
    a0.write("helpers/tool.py", "Response = Tool = dict\n");
    let plugins = |saved: &str| {
        let source = format!(
            "def get_default_plugin_config(_): return {{'greeting': 'Hi', 'delay': 1}}\n\
             def get_plugin_config(_): return {saved}\n"
        );
        a0.write("helpers/plugins.py", source);
    };
    let doctor = "python3 usr/plugins/demo/scripts/doctor.py";
    plugins("{'delay': 0.5}");
    a0.shell(doctor).exits(0).says("PASS configuration").says("PASS import api/greeting.py");

    plugins("{'greeting': 3}");
    a0.write("usr/plugins/demo/requirements.txt", "# a\nabsent-one>=1\nother; os_name == 'nt'\n");
    a0.write("usr/plugins/demo/tools/broken.py", "import absent\n");
    let output = a0.shell(doctor).exits(1).says("FAIL dependency absent-one");
    let output = output.says("FAIL configuration").says("FAIL import tools/broken.py");
    assert_eq!(output.stdout.matches("FAIL").count(), 3);

    plugins("None");
    a0.sh("cd usr/plugins/demo; rm -r api helpers requirements.txt tools webui/*.js");
    a0.shell(doctor).exits(1).says("FAIL files of extensions/webui/sidebar-end/greeting.html");
    a0.sh("cd usr/plugins/demo; rm -r default_config.yaml extensions prompts webui");
    a0.shell(doctor).exits(0);
}

#[test]
fn it_refuses_a_used_folder_and_a_bad_name() {
    let folder = Sandbox::empty().with("used/notes.txt", "mine").with("clone/.git/HEAD", "");
    folder.untouched_by("new plugin used").exits(2).says("is not empty");
    folder.untouched_by("new plugin used/notes.txt").exits(2).says("cannot use");
    for args in ["3d", "import", "grüße", "fine --name Bad", "fine --name ''", "fine --name ../up"]
    {
        folder.untouched_by(&format!("new plugin {args}")).exits(2).says("--name");
    }
    folder.a0kit("new plugin clone").exits(0).says("`clone`");
}
