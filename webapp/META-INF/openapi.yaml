# What /openapi says besides the paths, which Payara finds in the resources.
openapi: 3.1.0
info:
  title: Filebus
  version: "1"
  description: Bodies and answers are JSON, rows and rejects are JSON Lines, and errors are application/problem+json.
servers:
  - url: /
security:
  - token: []
components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
