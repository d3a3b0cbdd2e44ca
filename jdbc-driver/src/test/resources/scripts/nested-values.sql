-- Lists, structs and maps that a query makes itself.
none: SELECT {'a': 1, total: 2, d: [1, 2], ts: {fn: 'x'}, "from": NULL}, struct_pack(a := 1, b := 'x'), MAP {'k': 1, 'l': NULL}, MAP([1, 2], ['a', 'b']);
none: SELECT named_struct('a', 1), STRUCT(1 AS a, 'x' AS b), MAP('a', 1, 'b', 2) == SELECT {'a': 1}, {'a': 1, 'b': 'x'}, MAP {'a': 1, 'b': 2};
none: SELECT {d '2025-01-31'}, {ts '2025-01-31 10:00:00'}, {fn ucase('a')} == SELECT DATE '2025-01-31', TIMESTAMP '2025-01-31 10:00:00', 'A';
none: SELECT {'a': {'b': [5, 6]}}.a.b[2], {'a': 1}['a'], ROW(1, 'x')[2], struct_extract({'a': 7}, 'A'), MAP {'k': 1}['k'], MAP {'k': 1}['z'], MAP {1: 'a'}[1.0];
none: SELECT [1, 2, 3][0], [1, 2, 3][-1], [1, 2, 3][4], [1, 2, 3][NULL], [1, 2, 3][2:], [1, 2, 3][:2], [1, 2, 3][2:9], [1] || [2.5], [1] || NULL::INT[];
none: SELECT [{'a': 1}, NULL, {'a': NULL}].a, [[{'a': 1}], [], NULL].a == SELECT [1, NULL, NULL], [[1], [], NULL];
none: SELECT ELEMENT_AT([5, 6], 2), ELEMENT_AT(MAP {'k': 1}, 'k'), CARDINALITY(MAP {'k': 1}), CARDINALITY([]) == SELECT 6, 1, 1, 0;

-- An empty list and a bare NULL take the type of what they meet.
none: SELECT * FROM (VALUES ([]), ([DATE '2025-01-01']), ([NULL]), (NULL)) t(days);
none: SELECT * FROM (VALUES ({'a': NULL, 'b': []}), ({'a': 'x', 'b': ['y']})) t(s);
none: SELECT [] AS l UNION ALL SELECT ['a'];
none: SELECT COALESCE(NULL::VARCHAR[], []), []::DATE[], list_append([], 'a'), list_concat([], ['a']), list_prepend('a', []), ['a'] = [], [[], ['a']];

-- Types and casts. Fields go by name, and those of a tuple by position.
none: SELECT {'a': 1, 'b': 2}::STRUCT(b VARCHAR, c INT), ROW(1, 2)::STRUCT(x INT, y DOUBLE), [{'a': 1}, {'b': 2}], [{'a': 1, 'b': 2}, {'b': 3, 'a': 4.5}];
none: SELECT CAST(['1'] AS ARRAY<INT>), CAST(['1'] AS INT ARRAY), CAST([['1']] AS ARRAY<ARRAY<INT>>), CAST({'a': ['1']} AS STRUCT<a: ARRAY<INT>>), CAST({'a': '1'} AS ROW(a INT))
  == SELECT [1], [1], [[1]], {'a': [1]}, {'a': 1};
none: SELECT CAST([MAP {'k': ['1']}] AS MAP<STRING, ARRAY<INT>>[]), CAST(MAP {'1': 2} AS MAP(INT, VARCHAR)) == SELECT [MAP {'k': [1]}], MAP {1: '2'};
none: SELECT TRY_CAST(['1', 'x'] AS INT[]), TRY_CAST('[1, x]' AS INT[]), TRY_CAST('1, 2' AS INT[]), TRY_CAST({'a': 'x'} AS STRUCT(a INT));
none: SELECT '[a, ''b,c'', "d", null, ''null'']'::VARCHAR[], '{''a'': 1, b: [x]}'::STRUCT(a INT, b VARCHAR[], c INT), '{a=1, b=NULL}'::MAP(VARCHAR, INT), '[[1], [], NULL]'::INT[][];
none: SELECT {'it''s': ['a b', '', NULL, 'x,y']}::VARCHAR, ROW(1, 'a')::VARCHAR, MAP {'k': {'a': DATE '2025-01-31'}}::VARCHAR;
both: SET TimeZone = 'Asia/Tokyo';
none: SELECT [TIMESTAMPTZ '2025-01-31 20:00:00+00']::VARCHAR, [TIMESTAMPTZ '2025-01-31 20:00:00+00']::DATE[], '[2025-01-31 00:00:00]'::TIMESTAMPTZ[];
both: SET TimeZone = 'UTC';
error 22P02: SELECT ['x']::INT[];
error 22P02: SELECT '[1, 2'::INT[];
error 42804: SELECT {'a': 1}::STRUCT(b INT);
error 42804: SELECT [1]::INT;
error 42701: SELECT {'a': 1, 'a': 2};
error 42601: SELECT NULL::MAP(INT);
error 42601: SELECT NULL::ARRAY<INT>>;
error 54000: SELECT NULL::INT[][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][];
error 22023: SELECT MAP {1: 2, 1: 3};
error 22023: SELECT MAP([1, NULL], [2, 3]);
error 22023: SELECT MAP([1], [2, 3]);

-- Within a record.
none: SELECT list_sum(l), list_avg(l), list_count(l), list_min(l), list_max(l), list_aggregate(l, 'sum'), list_unique(l) FROM (VALUES ([1, 2, NULL, 2]), ([]), (NULL), ([NULL])) t(l);
none: SELECT ARRAY_SUM([9223372036854775807, 1]), ARRAY_SUM([0.1, 0.2]), ARRAY_AVG([1e0, 2e0]), ARRAY_MAX(['a', 'b']), ARRAY_MIN([[2], [1, 5]]) == SELECT 9223372036854775808, 0.3, 1.5e0, 'b', [1, 5];
error 22003: SELECT ARRAY_SUM([99999999999999999999999999999999999999, 1]);
error 42883: SELECT ARRAY_SUM(['a']);
none: SELECT map_keys(m), map_values(m), map_entries(m), map_contains(m, 'k'), map_extract(m, 'z') IS NULL OR m IS NULL, map_from_entries(map_entries(m)) FROM (VALUES (MAP {'k': 1, 'l': NULL}), (MAP {}), (NULL)) t(m);
none: SELECT flatten([[1], NULL, [2]]), list_zip([1, 2], [3])::VARCHAR, list_has_any([1, NULL], [NULL]), list_has_all([1], [1, NULL]), list_has_any([1, 2], [2.0]);

-- Nested values compare, group and sort member by member.
none: SELECT [1, NULL] = [1, NULL], [1, NULL] < [1, 2], {'a': 1} < {'a': NULL}, {'a': 1, 'b': 2} = {'b': 2, 'a': 1}, [1] IN ([1], [2]), [0e0] = [-0e0];
both: CREATE VIEW v AS SELECT * FROM (VALUES (1, {'a': 1, 'b': ['x']}), (2, {'a': 1, 'b': ['x']}), (3, {'a': NULL, 'b': []}), (4, NULL), (5, {'a': 0, 'b': NULL})) t(id, s);
none: SELECT s, COUNT(*), MIN(s), COUNT(DISTINCT s.b) FROM v GROUP BY s ORDER BY s;
none: SELECT DISTINCT s.b FROM v ORDER BY b DESC == SELECT DISTINCT s.b FROM v ORDER BY 1 DESC;
none: SELECT S.A, COUNT(s) FROM v GROUP BY s.a HAVING s.a >= 0 ORDER BY v.s.a == SELECT s.a AS a, COUNT(s) FROM v WHERE s.a >= 0 GROUP BY 1 ORDER BY 1;
none: SELECT id FROM v WHERE s IN (SELECT s FROM v WHERE id = 1) OR s = (SELECT s FROM v WHERE id = 5);
none: SELECT a.id, b.id FROM v a JOIN v b ON a.s.a = b.s.a + 1 OR a.s = b.s;
none: SELECT a.id, b.s, b.s.a FROM v a LEFT JOIN v b ON a.id = b.id + 3;
none: SELECT s FROM v INTERSECT SELECT s FROM v WHERE id > 1;
none: SELECT id, LAG(s) OVER (ORDER BY id), COUNT(*) OVER (PARTITION BY s) FROM v;
none: SELECT s.* FROM v;
none: SELECT s.* EXCLUDE (a) FROM v;
none: SELECT v.s.*, ([s][1]).* FROM v == SELECT s.a, s.b, s.a, s.b FROM v;
none: SELECT {'n': id} AS made, made.n + 1 FROM v == SELECT {'n': id}, id + 1 FROM v;
none: SELECT x.a FROM (SELECT s.a, s.b FROM v) x;
none: SELECT id FROM v o WHERE EXISTS (SELECT i.s.a FROM v i WHERE i.s.a < o.s.a);
error 42703: SELECT s.bb FROM v;
message: did you mean "b";
error 42809: SELECT id.a FROM v;
error 42809: SELECT id.* FROM v;
error 42803: SELECT s.b FROM v GROUP BY s.a;
error 42702: SELECT {'a': 1, 'A': 2}.a;

-- UNNEST.
none: SELECT * FROM UNNEST([1, NULL, 3]);
none: SELECT * FROM UNNEST(['a', 'b']) WITH ORDINALITY AS t(x, n);
none: SELECT u, u.ordinality FROM UNNEST(['a', 'b']) WITH ORDINALITY u == VALUES ('a', 1), ('b', 2);
none: SELECT k, v, n FROM UNNEST(MAP {'a': 1, 'b': 2}) WITH ORDINALITY t(k, v, n) == VALUES ('a', 1, 1), ('b', 2, 2);
none: SELECT e.key, e.value, e.* FROM UNNEST(MAP {'a': 1}) e == VALUES ('a', 1, 'a', 1);
none: SELECT * FROM UNNEST([1, 2], ['a']) t(x, y) == VALUES (1, 'a'), (2, NULL);
none: SELECT COUNT(*) FROM UNNEST(NULL) a, UNNEST([]) b == SELECT 0;
none: SELECT id, x FROM v, UNNEST(s.b) t(x);
none: SELECT id, x FROM v LEFT JOIN UNNEST(s.b) t(x) ON TRUE;
none: SELECT id, x FROM v JOIN UNNEST([1, 3, 3]) t(x) ON id = x;
none: SELECT id, x FROM v LEFT JOIN UNNEST([1, 3, 3]) t(x) ON id = x;
none: SELECT x FROM UNNEST((SELECT array_agg(id) FROM v)) t(x) == SELECT id FROM v;
none: SELECT item.item FROM UNNEST([{'item': 1}]) item == SELECT 1;
none: SELECT EXISTS (SELECT 1 FROM UNNEST([]) t(x)), EXISTS (SELECT * FROM range(0)), (SELECT COUNT(*) FROM UNNEST([1, 2]) t(x));
none: SELECT x.* FROM UNNEST(ARRAY(7, 8)) WITH ORDINALITY x == VALUES (7, 1), (8, 2);
none: SELECT "UNNEST([1])" FROM (SELECT UNNEST([1])) == SELECT 1;
error 42P10: SELECT * FROM v RIGHT JOIN UNNEST(s.b) x ON TRUE;
error 42804: SELECT * FROM v, UNNEST(id) x;
message: UNNEST takes a list or a map;
error 42P10: SELECT * FROM UNNEST([1]) t(a, b);
