# What --drain-to names: any server of the fleet that takes matches.
apiVersion: v1
kind: Service
metadata:
  name: tickwood-drain
spec:
  selector:
    app.kubernetes.io/name: tickwood
  ports:
    - name: https
      port: 7777
      targetPort: 7777
