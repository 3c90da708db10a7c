a0:
  http:
    GET /plugins/demo/webui/main.html: { status: 404 }
findings:
  - message: "the status of webui/main.html: expected 200, found 404"
