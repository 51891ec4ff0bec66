# Litestream's settings for one npcd. Replicate with npcd-replicate, which is beside this file and says why, and
# restore with `litestream restore`. Both take from the environment:
#
#     NPCD_DB       the database, as an absolute path
#     REPLICA_URL   where this node's replica is, such as s3://BUCKET/npcd-0 or file:///mnt/backup/npcd-0
#
# and a store's credentials, such as AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.

logging:
  # At "info" there are two lines a second.
  level: warn

snapshot:
  interval: 6h
  retention: 24h

# npcd-replicate makes a last attempt of its own, and both must fit in the time that a stop is given.
shutdown-sync-timeout: 5s

dbs:
  - path: ${NPCD_DB}
    # npcd-replicate checkpoints instead. These counts are never reached.
    checkpoint-interval: 0s
    min-checkpoint-page-count: 2000000000
    truncate-page-n: 2000000000
    # Litestream writes once as it starts, and must find a gap between npcd's commits.
    busy-timeout: 10s
    replica:
      url: ${REPLICA_URL}
      sync-interval: 1s
