# Compare in eight shards as an Indexed Job. It needs:
#   - an image of your own with sh and fidelity on its PATH;
#   - a ReadWriteMany volume claim that holds capture.har, probes/ and an empty folder shards/.
# When the Job is complete, merge wherever the volume is mounted:
#   fidelity report shards/*.json --output report.json
apiVersion: batch/v1
kind: Job
metadata:
  name: fidelity
spec:
  completionMode: Indexed
  completions: 8
  parallelism: 8
  backoffLimit: 2
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: compare
          image: YOUR_IMAGE
          workingDir: /data
          env:
            - name: SHARDS # the same as completions
              value: "8"
          command:
            - sh
            - -c
            # Kubernetes counts from 0, and --shard from 1.
            - |
              shard=`expr "$JOB_COMPLETION_INDEX" + 1`
              exec fidelity compare --evidence capture.har --probe probes --shard "$shard/$SHARDS" --output "shards/$shard.json"
          resources:
            requests: { cpu: "2", memory: 1Gi }
            limits: { cpu: "2" }
          volumeMounts:
            - name: data
              mountPath: /data
      volumes:
        - name: data
          persistentVolumeClaim:
            claimName: fidelity-data
