- id: robustness.survives-bad-frame
  level: ADVICE
  rule: The server goes on serving after a frame that it cannot use.
  fix: Catch the failure for that one frame, answer with an error or drop it, and read the next.
  spec: https://www.jsonrpc.org/specification#error_object

- id: robustness.no-secrets-in-logs
  level: ADVICE
  rule: Secrets that the server is given do not appear on its standard error.
  fix: Do not log the environment, the arguments or request headers whole. Hosts keep stderr in log files, which users attach to bug reports.
  spec: server/utilities/logging#security
  unneeded: no secret was given to a server that we started
