findings: []
