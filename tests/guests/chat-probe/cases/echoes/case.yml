a0:
  agent:
    prompt: Repeats a text.
    tools: { echo: { result: milk } }
findings: []
