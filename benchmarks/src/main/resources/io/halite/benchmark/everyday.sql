-- functions: DATE_TRUNC
SELECT DATE_TRUNC('hour', picked_up), COUNT(*) FROM trips GROUP BY 1
-- functions: fields of a time
SELECT DAYOFWEEK(picked_up), HOUR(picked_up), AVG(distance) FROM trips GROUP BY 1, 2
-- functions: STRFTIME
SELECT STRFTIME(picked_up, '%Y-%m'), SUM(fare) FROM trips GROUP BY 1
-- functions: DATE_DIFF
SELECT AVG(DATE_DIFF('second', picked_up, dropped_off)) FROM trips
-- functions: time zones
SELECT CAST(TIMEZONE('America/New_York', TIMEZONE('UTC', picked_up)) AS DATE), COUNT(*) FROM trips GROUP BY 1
-- functions: LIKE
SELECT COUNT(*) FROM trips WHERE url LIKE '%site12.%'
-- functions: ILIKE
SELECT COUNT(*) FROM trips WHERE url ILIKE '%SITE12.%'
-- functions: SPLIT_PART
SELECT SPLIT_PART(url, '/', 3), COUNT(*) FROM trips GROUP BY 1
-- functions: REGEXP_EXTRACT
SELECT REGEXP_EXTRACT(url, 'ref=(\d+)', 1), COUNT(*) FROM trips GROUP BY 1
-- functions: REGEXP_REPLACE
SELECT REGEXP_REPLACE(url, '^https?://(?:www\.)?([^/]+)/.*$', '\1'), COUNT(*) FROM trips GROUP BY 1
-- functions: UPPER and SUBSTR
SELECT UPPER(SUBSTR(url, 9, 3)), MAX(LENGTH(url)) FROM trips GROUP BY 1
-- functions: concatenation
SELECT origin || '-' || destination, COUNT(*) FROM trips GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 5
-- functions: casts of doubles
SELECT CAST(fare AS INTEGER), SUM(CAST(fare AS DECIMAL(10, 2)) * 1.07) FROM trips GROUP BY 1
-- functions: mathematics
SELECT SUM(SQRT(distance) * LN(fare) + POW(distance, 2)), SUM(GREATEST(fare, 10)) FROM trips
-- functions: CASE
SELECT CASE WHEN distance < 1 THEN 'short' WHEN distance < 5 THEN 'medium' ELSE 'long' END,
  SUM(CASE WHEN shared THEN 1 ELSE 0 END), AVG(tip / fare)
FROM trips GROUP BY 1
-- aggregates: sums and averages
SELECT payment, COUNT(*), AVG(fare), SUM(tip) FROM trips GROUP BY 1
-- aggregates: quantiles
SELECT borough, MEDIAN(fare), QUANTILE_CONT(distance, 0.9) FROM trips JOIN zones ON origin = zone_id GROUP BY 1
-- aggregates: MODE
SELECT MODE(destination) FROM trips
-- aggregates: ARG_MAX and MIN of text
SELECT driver_id, ARG_MAX(origin, trip_id), MIN(url) FROM trips GROUP BY 1 ORDER BY 3, 1 LIMIT 5
-- aggregates: distinct counts
SELECT origin, COUNT(DISTINCT driver_id) FROM trips GROUP BY 1
-- aggregates: CUBE
SELECT origin, payment, passengers, shared, SUM(tip) FROM trips GROUP BY CUBE(origin, payment, passengers, shared)
-- aggregates: millions of texts
SELECT url, COUNT(*) FROM trips GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10
-- aggregates: millions of pairs
SELECT picked_up, driver_id, SUM(tip) FROM trips GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT 3
-- aggregates: DISTINCT rows
SELECT COUNT(*) FROM (SELECT DISTINCT * FROM trips WHERE picked_up < '2024-05-01')
-- windows: the latest row of each
SELECT SUM(fare) FROM (SELECT fare FROM trips QUALIFY ROW_NUMBER() OVER (PARTITION BY driver_id ORDER BY picked_up DESC) = 1)
-- windows: LAG
SELECT AVG(ABS(fare - earlier)) FROM (SELECT fare, LAG(fare) OVER (PARTITION BY driver_id ORDER BY picked_up) AS earlier FROM trips)
-- windows: a moving average
SELECT MAX(moving) FROM (SELECT AVG(fare) OVER (ORDER BY trip_id ROWS 99 PRECEDING) AS moving FROM trips)
-- windows: a running total
SELECT MAX(total) FROM (SELECT SUM(tip) OVER (PARTITION BY origin ORDER BY picked_up) AS total FROM trips)
-- windows: a share of the total
SELECT SUM(fare / total) FROM (SELECT fare, SUM(fare) OVER (PARTITION BY payment) AS total FROM trips)
-- windows: a range of time
SELECT MAX(recent) FROM (
  SELECT COUNT(*) OVER (PARTITION BY origin ORDER BY picked_up RANGE INTERVAL 1 HOUR PRECEDING) AS recent FROM trips)
-- windows: NTILE
SELECT SUM(fare * tile) FROM (SELECT fare, NTILE(100) OVER (ORDER BY fare) AS tile FROM trips)
-- joins: a key of text
SELECT fleet, SUM(fare) FROM trips JOIN drivers USING (driver_id) GROUP BY 1
-- joins: each row with the next
SELECT COUNT(*) FROM trips a JOIN trips b ON a.trip_id = b.trip_id + 1 WHERE a.origin = b.destination
-- joins: BETWEEN
SELECT COUNT(*) FROM trips
JOIN (SELECT picked_up AS opens, picked_up + INTERVAL 1 HOUR AS closes FROM trips WHERE trip_id % 2000 = 0)
  ON picked_up BETWEEN opens AND closes
-- joins: OR
SELECT COUNT(*) FROM trips JOIN zones ON origin = zone_id OR destination = zone_id WHERE picked_up < '2024-02-01'
-- joins: NOT IN
SELECT COUNT(*) FROM drivers WHERE driver_id NOT IN (SELECT driver_id FROM trips WHERE fare > 75)
-- joins: EXISTS
SELECT COUNT(*) FROM trips t
WHERE EXISTS (SELECT 1 FROM trips u WHERE u.driver_id = t.driver_id AND u.fare > 78 AND u.picked_up < t.picked_up)
-- joins: a correlated average
SELECT COUNT(*) FROM trips t WHERE fare > (SELECT 2 * AVG(fare) FROM trips u WHERE u.origin = t.origin)
-- joins: LATERAL with LIMIT
SELECT zone, best.fare FROM zones, LATERAL (SELECT fare FROM trips WHERE origin = zone_id ORDER BY fare DESC LIMIT 3) best
-- joins: EXCEPT
SELECT COUNT(*) FROM (SELECT trip_id FROM trips EXCEPT SELECT trip_id FROM trips WHERE fare > 10)
