apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: tickwood
spec:
  fleetName: tickwood
  policy:
    # Not Counter: while Allocated servers have rooms free, that policy removes every Ready server.
    type: Buffer
    buffer:
      # Ready servers: one for a drain or a takeover, one for the matches that start meanwhile, and
      # one to spare, since an edit in place removes a Ready server before its successor starts.
      bufferSize: 3
      minReplicas: 3
      # As many full servers as one store carries. See "The store and the bucket" in
      # docs/operators/kubernetes.md before you raise it.
      maxReplicas: 6
  sync:
    type: FixedInterval
    fixedInterval:
      seconds: 10
