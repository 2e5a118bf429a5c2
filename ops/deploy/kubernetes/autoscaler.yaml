apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: tickwood
spec:
  fleetName: tickwood
  policy:
    type: Counter
    counter:
      key: rooms
      # Free rooms: one server's for a drain, and one's for the matches that start meanwhile.
      bufferSize: 60
      minCapacity: 60
      maxCapacity: 1200
  sync:
    type: FixedInterval
    fixedInterval:
      seconds: 10
