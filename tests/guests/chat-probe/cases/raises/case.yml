a0:
  agent:
    tools: { echo: { error: "KeyError: 'text'" } }
findings: [{ message: "the turn failed: KeyError: 'text'" }]
