import { rule } from "a0kit";

rule(
  {
    id: "house/todo",
    summary: "The README holds a TODO",
    explanation: "Users read the README. Finish the sentence, or drop it.",
    bad: { "README.md": "TODO: say what this does\n" },
    good: { "README.md": "Shares a chat.\n" },
  },
  (repo) => {
    for (const { index } of repo.text("README.md").matchAll(/TODO/g)) {
      repo.report("unfinished text", { path: "README.md", span: [index, index + 4], help: "finish it, or drop it" });
    }
  },
);
