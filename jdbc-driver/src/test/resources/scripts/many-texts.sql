-- Keys with more texts than a file's dictionary holds, so that they reach the operators as bytes.
data: visits SELECT range AS id, range % 7 AS site,
  CASE WHEN range % 1000 > 0 THEN ['é', 'z', '😀', 'ｚ', ''][range % 5 + 1] || (range * 7919 % 12007) END AS login,
  (range * 31 % 997)::DOUBLE AS seconds FROM range(24000);

source: SELECT login, COUNT(*), MAX(id) FROM visits GROUP BY login;
source: SELECT login, COUNT(*) FROM visits GROUP BY login ORDER BY 2 DESC, 1 LIMIT 5;
source: SELECT login, id FROM visits ORDER BY login DESC, id;
source: SELECT id, LAG(id) OVER (PARTITION BY login ORDER BY id), DENSE_RANK() OVER (ORDER BY login NULLS FIRST) FROM visits;

-- The first rows of each partition.
source: SELECT * FROM visits QUALIFY ROW_NUMBER() OVER (PARTITION BY site ORDER BY seconds DESC, id) <= 3;
source: SELECT * FROM visits QUALIFY DENSE_RANK() OVER (PARTITION BY LEFT(login, 2) ORDER BY seconds) = 2;
source: SELECT DISTINCT ON (site) site, login FROM visits ORDER BY site, seconds, id;
error 22003: SELECT id FROM visits QUALIFY CAST(ROW_NUMBER() OVER (ORDER BY id) AS TINYINT) <= 3;

cube: AS SELECT SUM(id) FROM visits GROUP BY login;
index: SELECT login, SUM(id) FROM visits GROUP BY login ORDER BY login;
