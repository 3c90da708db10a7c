a0:
  http:
    GET /plugins/demo/webui/main.html: { status: 200, body: <p>Hello</p> }
findings: []
