-- ALTER MODEL changes what it names, and every other layout keeps its id and its files.
data: shops FROM (VALUES (1, 'FR', 'Paris', 'big'), (2, 'FR', 'Lyon', 'small'), (3, 'PL', 'Kraków', 'big')) t(id, country, city, size);
data: sales SELECT i % 3 + 1 AS shop, i % 4 AS channel, i AS amount, i % 7 AS buyer FROM range(100) t(i);
halite: CREATE MODEL FROM JSON '{"name": "m", "fact": "sales", "joins": [{"table": "shops", "on": "shop = id"}],
  "measures": {"total": "SUM(amount)"}, "aggregation_groups": [{"includes": ["country", "channel"], "dim_cap": 1}], "base_index": true}';
halite: BUILD MODEL m;
rows: SELECT layout_id, row_count FROM sys.layouts ORDER BY 1 == 1, 2 | 10001, 4 | 20001, 8;

-- The advisor's index joins neither the base index nor "all measures".
halite: ALTER MODEL m ADD ADVISED INDEX (city) MEASURES (MAX(amount), total);
rows: SELECT layout_id, row_count, defined_by FROM sys.layouts ORDER BY 1
  == 1, 2, person | 10001, 4, person | 20001, 8, person | 30001, 0, advisor;
index: SELECT country, channel, SUM(amount) FROM sales JOIN shops ON shop = id GROUP BY ALL;
halite: BUILD MODEL m;
index: SELECT city, MAX(amount), SUM(amount) FROM sales JOIN shops ON shop = id GROUP BY city;

-- A person's would widen the base index, which is spelled out so that it stays.
halite: ALTER MODEL m ADD MEASURE "buyers, exactly" AS COUNT(DISTINCT buyer),
  ADD INDEX (size, channel) MEASURES ("buyers, exactly") SORT BY (channel) SHARD BY (size),
  ADD TABLE INDEX (buyer, amount, city) SORT BY (amount) BLOOM (buyer);
rows: SELECT layout_id, row_count FROM sys.layouts ORDER BY 1 == 1, 2 | 10001, 4 | 20001, 8 | 30001, 3 | 40001, 0 | 50001, 0;
halite: BUILD MODEL m;
reopen;
index: SELECT size, COUNT(DISTINCT buyer) FROM sales JOIN shops ON shop = id WHERE channel = 1 GROUP BY size;
layout: channel, size;
index: SELECT city, amount FROM sales JOIN shops ON shop = id WHERE buyer = 3;
rows: SELECT layout_id FROM sys.layouts WHERE defined_by = 'advisor' == 30001;

-- A layout that a person asks for too is a person's.
halite: ALTER MODEL m ADD INDEX (shops.city) MEASURES (total, MAX(sales.amount));
rows: SELECT row_count, defined_by FROM sys.layouts WHERE layout_id = 30001 == 3, person;

halite: ALTER MODEL m DROP LAYOUT 30001, DROP LAYOUT 1, DROP LAYOUT 50001;
rows: SELECT layout_id, row_count FROM sys.layouts ORDER BY 1 == 10001, 4 | 20001, 8 | 40001, 8;
error 42: ALTER MODEL m ADD ADVISED INDEX (country);
message: "exclude" rules out;
halite: ALTER MODEL m DROP MEASURE "Buyers, Exactly";
rows: SELECT layout_id, row_count FROM sys.layouts ORDER BY 1 == 10001, 4 | 20001, 8 | 60001, 0;

error 42704: ALTER MODEL m DROP LAYOUT 7;
error 42704: ALTER MODEL m DROP MEASURE totl;
message: did you mean "total";
error 42710: ALTER MODEL m ADD MEASURE TOTAL AS MIN(amount);
error 42703: ALTER MODEL m ADD INDEX (channel), ADD INDEX (cty);
error 42601: ALTER MODEL m DROP INDEX 1;
error 42: CREATE ADVISED MODEL other AS SELECT SUM(amount) FROM sales GROUP BY CUBE(shop, channel);

halite: FREEZE SEGMENTS OF m;
error 2BP01: ALTER MODEL m DROP LAYOUT 20001;
halite: ALTER MODEL m DROP LAYOUT 20001 FORCE;

halite: CREATE ADVISED MODEL other AS SELECT MIN(amount) FROM sales GROUP BY buyer;
halite: CREATE ADVISED INDEX by_buyer ON sales (buyer);
reopen;
rows: SELECT dimensions, defined_by FROM sys.layouts WHERE model = 'other' == buyer, advisor;
rows: SELECT defined_by FROM sys.bloom_indexes == advisor;

-- Without quotes, these names are functions.
data: odd SELECT i % 3 AS "localtime", i AS "current_date" FROM range(30) r(i);
halite: ADVISE APPLY FOR SELECT "localtime", SUM("current_date") FROM odd GROUP BY 1;
index: SELECT "localtime", SUM("current_date") FROM odd GROUP BY 1;
true: SELECT quote_ident('current_user') = '"current_user"';
