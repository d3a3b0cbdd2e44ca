CREATE VIEW visits AS SELECT * FROM (VALUES ('ann'), ('bo'), ('ann')) AS v(visitor);
