# docs/operators/kubernetes.md says what to put in place of game.example, the image and the bucket.
# Apply it with ../update-fleet.sh. Each version of this file becomes a Fleet of its own.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: tickwood
  labels:
    app.kubernetes.io/name: tickwood
spec:
  # The autoscaler sets the number of replicas.
  scheduling: Packed
  # For a Fleet that is edited in place all the same: start every spare at once, and stop one.
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 100%
      maxUnavailable: 1
  # Agones removes no Allocated server. One with this label takes no more allocations, and
  # shuts down after its last match.
  allocationOverflow:
    labels:
      tickwood/retiring: "true"
  template:
    metadata:
      labels:
        # Allocations select by this label, which is the same in the old Fleet and the new.
        app.kubernetes.io/name: tickwood
    spec:
      ports:
        - name: default
          portPolicy: Dynamic
          containerPort: 7777
          protocol: TCP
      counters:
        rooms:
          count: 0
          capacity: 30
      # A minute of silence, so that a crashed container has time to restart and recover.
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 12
      # Node upgrades may evict it. The cluster autoscaler, which waits only ten minutes, may not.
      eviction:
        safe: OnUpgrade
      template:
        metadata:
          labels:
            app.kubernetes.io/name: tickwood
        spec:
          # Agones' default is Never, with which a crash costs the fleet a server until it is replaced.
          restartPolicy: OnFailure
          # TICKWOOD_DRAIN_SECONDS, and time to hand the matches over and to save them.
          terminationGracePeriodSeconds: 1800
          # A Service named tickwood would otherwise set TICKWOOD_PORT to tcp://ADDRESS.
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            fsGroup: 10001
            seccompProfile:
              type: RuntimeDefault
          containers:
            - name: tickwood
              image: registry.example/tickwood:0.2.0
              args: [serve, --agones]
              env:
                - name: TICKWOOD_PUBLIC_URL
                  value: https://{ip}.game.example:{port}
                - name: TICKWOOD_STORE
                  value: redis://tickwood-store:6379
                - name: TICKWOOD_REPLAY_STORE
                  value: s3://YOUR_BUCKET/tickwood
                - name: TICKWOOD_RESULT_URL
                  value: https://backend.example/results
                - name: TICKWOOD_MAX_MATCHES
                  value: "30"
                - name: TICKWOOD_DRAIN_SECONDS
                  value: "1680"
                - name: TICKWOOD_TLS_CERT
                  value: /tls/tls.crt
                - name: TICKWOOD_TLS_KEY
                  value: /tls/tls.key
                - name: TICKWOOD_API_KEY
                  valueFrom:
                    secretKeyRef:
                      name: tickwood
                      key: api-key
                - name: TICKWOOD_STORE_PASSWORD
                  valueFrom:
                    secretKeyRef:
                      name: tickwood-store
                      key: password
              # The bucket's AWS_* variables.
              envFrom:
                - secretRef:
                    name: tickwood-bucket
              # For the Service. Agones adds the liveness probe, which starts its health checks.
              readinessProbe:
                httpGet:
                  scheme: HTTPS
                  path: /readyz
                  port: 7777
                periodSeconds: 2
                failureThreshold: 1
              # No CPU limit: throttling would make ticks late.
              resources:
                requests:
                  cpu: "1"
                  memory: 512Mi
                  ephemeral-storage: 2Gi
                limits:
                  memory: 512Mi
              securityContext:
                allowPrivilegeEscalation: false
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - name: data
                  mountPath: /data
                - name: tls
                  mountPath: /tls
                  readOnly: true
          volumes:
            # Copies of what the store and the bucket have. It outlives the container, not the pod.
            - name: data
              emptyDir: {}
            - name: tls
              secret:
                secretName: tickwood-tls
