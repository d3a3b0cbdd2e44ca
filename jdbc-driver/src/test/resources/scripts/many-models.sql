-- Among several models, those that cannot give a key or a filter are ruled out early, and no other is.
data: trips FROM (VALUES
  (TIMESTAMP '2025-01-31 23:10:00', 1, 10, 'ab', 5), (TIMESTAMP '2025-02-01 07:20:00', 2, 10, 'cd', 7),
  (TIMESTAMP '2025-02-02 07:30:00', 1, 20, 'ax', 11), (NULL, 2, 20, NULL, 13))
  t(began, rider, dock, code, fare);
data: riders FROM (VALUES (1, 'gold', 100), (2, 'plain', 200)) t(rider_id, tier, town);
data: towns FROM (VALUES (100, 'Lima'), (200, 'Faya')) t(town_id, town_name);
data: docks FROM (VALUES (10, 'north'), (20, 'south')) t(dock_id, coast);
halite: CREATE MODEL hours AS SELECT SUM(fare) FROM trips GROUP BY HOUR(began), LEFT(code, 1);
halite: CREATE MODEL days AS SELECT SUM(fare) FROM trips GROUP BY CAST(began AS DATE), fare > 6;
halite: CREATE MODEL keyed AS SELECT SUM(fare) FROM trips
  JOIN riders ON rider = rider_id JOIN towns ON town = town_id JOIN docks ON dock = dock_id GROUP BY rider;
halite: BUILD MODEL hours;
halite: BUILD MODEL days;
halite: BUILD MODEL keyed;

-- A computed dimension serves what contains it.
index: SELECT HOUR(began), SUM(fare) FROM trips GROUP BY 1;
index: SELECT HOUR(began) % 12 + LENGTH(LEFT(code, 1)), SUM(fare) FROM trips GROUP BY 1;
index: SELECT SUM(fare) FROM trips WHERE HOUR(began) + 1 = 8 AND UPPER(LEFT(code, 1)) = 'A';
source: SELECT MINUTE(began), SUM(fare) FROM trips GROUP BY 1;
explain: not model hours: no dimension gives EXTRACT('minute', began);
source: SELECT SUM(fare) FROM trips WHERE LEFT(code, 2) = 'ab';

-- A time serves coarser ones and ranges, and a condition serves a filter.
index: SELECT MONTH(began), SUM(fare) FROM trips GROUP BY 1;
index: SELECT SUM(fare) FROM trips WHERE began >= TIMESTAMP '2025-02-01 00:00:00';
index: SELECT SUM(fare) FROM trips WHERE fare > 6;

-- A key brings its lookup and those beyond it, and no other.
index: SELECT tier, SUM(fare) FROM trips JOIN riders ON rider = rider_id GROUP BY 1;
index: SELECT town_name, SUM(fare) FROM trips JOIN riders ON rider = rider_id JOIN towns ON town = town_id GROUP BY 1;
source: SELECT coast, SUM(fare) FROM trips JOIN docks ON dock = dock_id GROUP BY 1;
explain: not model keyed: no dimension gives coast;
source: SELECT dock, SUM(fare) FROM trips GROUP BY 1;
explain: not model keyed: no dimension gives dock;

-- A join's own conjunct needs no dimension, and a lookup's key stands for the fact's.
halite: CREATE MODEL northern AS SELECT MAX(fare) FROM trips JOIN docks ON dock = dock_id AND coast = 'north' GROUP BY code;
halite: CREATE MODEL docked AS SELECT MIN(fare) FROM trips JOIN docks ON dock = dock_id GROUP BY dock_id;
halite: BUILD MODEL northern;
halite: BUILD MODEL docked;
index: SELECT code, MAX(fare) FROM trips JOIN docks ON dock = dock_id AND coast = 'north' GROUP BY 1;
index: SELECT dock, MIN(fare) FROM trips GROUP BY 1;

-- Segments and a model's own filter settle a query's filter, but give no key.
halite: CREATE MODEL monthly PARTITION BY began EVERY MONTH AS SELECT SUM(dock) FROM trips WHERE fare > 6 GROUP BY rider;
halite: BUILD MODEL monthly;
index: SELECT rider, SUM(dock) FROM trips WHERE fare > 6 AND YEAR(began) = 2025 GROUP BY 1;
source: SELECT YEAR(began), SUM(dock) FROM trips WHERE fare > 6 GROUP BY 1;
explain: not model monthly: no dimension gives EXTRACT('year', began);
source: SELECT fare, SUM(dock) FROM trips WHERE fare > 6 GROUP BY 1;
explain: not model monthly: no dimension gives fare;
