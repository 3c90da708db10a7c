a0:
  agent:
    tools: { echo: { result: "Available tools: milk", missing: true } }
findings: [{ message: "A0 cannot find or import the tool `echo`" }]
