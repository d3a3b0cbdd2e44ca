-- Enough rows on each side to be searched. The last period's end overflows once anything is added to it.
data: periods SELECT range::INT AS id, (range % 2)::INT AS site, (range * 10)::INT AS opens,
  CASE WHEN range = 39 THEN 2147483647 WHEN range % 9 > 0 THEN range * 10 + range % 4 * 7 END::INT AS closes FROM range(40);
data: visits SELECT range::INT AS id, (range % 3)::INT AS site, CASE WHEN range % 11 > 0 THEN range * 37 % 380 END::INT AS seen,
  CASE range WHEN 1 THEN 'nan'::DOUBLE WHEN 2 THEN -0.0::DOUBLE ELSE range * 1.5 END AS score FROM range(200);

source: SELECT v.id, p.id FROM visits v JOIN periods p ON seen BETWEEN opens AND closes;
source: SELECT v.id, p.id FROM visits v FULL JOIN periods p ON v.site = p.site AND seen >= opens AND seen < closes;
source: SELECT v.id, p.id FROM periods p LEFT JOIN visits v ON score >= opens AND score < opens + 4;
source: SELECT v.id, p.id FROM visits v JOIN periods p ON score >= opens AND p.id > 36;
source: SELECT id FROM visits WHERE NOT EXISTS (SELECT 1 FROM periods WHERE opens BETWEEN seen - 2 AND seen + 2);

-- No visit is as late as the last period's start, so its end is never needed.
source: SELECT v.id, p.id FROM visits v JOIN periods p ON seen >= opens AND seen < closes + 1
  == SELECT v.id, p.id FROM visits v JOIN periods p ON seen >= opens AND seen <= closes;
error 22003: SELECT v.id, p.id FROM visits v JOIN periods p ON seen + 20 >= opens AND seen < closes + 1;
error 22003: SELECT v.id, p.id FROM visits v LEFT JOIN periods p ON seen + 20 >= opens AND seen < closes + 1;
error 22003: SELECT v.id, p.id FROM visits v JOIN periods p ON seen IS NULL AND v.id < opens AND seen < closes + 1;

source: SELECT p.id, x.* FROM periods p, LATERAL (SELECT id FROM visits WHERE site = p.site ORDER BY seen DESC, id LIMIT 2) x;

cube: AS SELECT COUNT(*) FROM visits JOIN periods ON visits.site = periods.site AND seen BETWEEN opens AND closes GROUP BY periods.id;
index: SELECT periods.id, COUNT(*) FROM visits JOIN periods ON visits.site = periods.site AND seen BETWEEN opens AND closes GROUP BY periods.id;
