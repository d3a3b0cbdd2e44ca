data: staff FROM (VALUES (1, 'ana', 1, 100, {city: 'Lyon', iban: 'FR1'}), (2, 'bo', 2, 300, {city: 'Oslo', iban: 'NO2'})) t(id, name, team, salary, home);
data: teams FROM (VALUES (1, 'red', 5), (2, 'blue', 7)) t(id, colour, budget);
cube: AS SELECT SUM(salary * 12) FROM staff s JOIN teams t ON s.team = t.id GROUP BY name, colour;
halite: CREATE INDEX by_salary ON staff (salary);
halite: CREATE SCHEMA reports;
halite: CREATE VIEW reports.pay AS SELECT team, SUM(salary) AS total, MAX(salary) AS highest FROM staff GROUP BY team;
halite: CREATE GROUP clerks;
halite: CREATE USER ana IN GROUP clerks;
halite: CREATE USER bo;

-- What is not granted does not exist, and is never suggested.
as: ana;
error 42P01: SELECT * FROM staff;
error 42P01: SELECT * FROM staf;
secret: staff;
error 42P01: DESCRIBE staf;
secret: staff;
error 3F000: SET schema = 'report';
secret: reports;
rows: SHOW SCHEMAS == main | sys;
rows: SELECT (SELECT COUNT(*) FROM sys.tables) + (SELECT COUNT(*) FROM sys.models) + (SELECT COUNT(*) FROM sys.indexes) == 0;
error 42501: DROP TABLE staff;
error 42501: DROP TABLE no_such_table;

halite: GRANT SELECT (id, name, team) ON TABLE staff TO clerks;
source: SELECT * FROM staff == SELECT id, name, team FROM staff;
source: SELECT s.* EXCLUDE (id) FROM staff s NATURAL JOIN staff t == SELECT name, team FROM staff;
rows: DESCRIBE staff == id, INTEGER | name, VARCHAR | team, INTEGER;
rows: SHOW TABLES == main, staff, TABLE, PARQUET, null;
error 42703: SELECT SUM(salary * 12) FROM staff;
error 42703: SELECT name FROM staff WHERE salary > 200;
error 42703: SELECT name FROM staff ORDER BY salary;
error 42703: SELECT 1 FROM staff a JOIN staff b USING (salary);
error 42: SELECT home.city FROM staff;
error 42703: SELECT filename FROM staff;
error 42703: SELECT salery FROM staff;
secret: salary;
-- A model with a hidden column may answer, but stays out of sight.
index: SELECT name, COUNT(*) FROM staff GROUP BY name;
rows: SELECT layouts FROM sys.last_query == null;
rows: SELECT (SELECT COUNT(*) FROM sys.layouts) + (SELECT COUNT(*) FROM sys.models) + (SELECT COUNT(*) FROM sys.indexes) + (SELECT COUNT(*) FROM sys.bloom_indexes) + (SELECT COUNT(*) FROM sys.segments) == 0;
error 42704: SELECT /*+ MODEL(m) */ COUNT(*) FROM staff;
halite: GRANT QUERY ON staff TO ana;
rows: EXPLAIN SELECT COUNT(*) FROM staff == Answered by: index | Plan: withheld, since it would show what you have not been granted;
halite: GRANT QUERY ON teams TO ana;
index: SELECT COUNT(*) FROM staff;
explain: from model m;
rows: SELECT COUNT(filename) FROM staff == 2;
rows: SHOW GRANTS == clerks, query, table, main, staff, id | clerks, query, table, main, staff, name | clerks, query, table, main, staff, team
  | ana, query, table, main, staff, null | ana, query, table, main, teams, null;
rows: SHOW USERS == ana, false;
rows: SHOW GROUPS == clerks, ana;

-- A revocation reaches a cached plan.
source: SELECT MAX(salary) FROM staff;
halite: REVOKE QUERY ON staff FROM ana;
error 42703: SELECT MAX(salary) FROM staff;
halite: ALTER GROUP clerks DROP USER ana;
error 42P01: SELECT name FROM staff;

-- A view opens its own columns, and not its tables.
halite: GRANT QUERY (team, total) ON VIEW reports.pay TO ana;
rows: SELECT * FROM reports.pay ORDER BY 1 == 1, 100 | 2, 300;
rows: DESCRIBE reports.pay == team, INTEGER | total, BIGINT;
error 42703: SELECT highest FROM reports.pay;
error 42703: SELECT salery FROM reports.pay;
secret: salary;
error 42501: SHOW CREATE VIEW reports.pay;

-- A model opens the columns that it reads.
as: bo;
halite: GRANT QUERY ON MODEL m TO bo;
index: SELECT colour, SUM(salary * 12) FROM staff s JOIN teams t ON s.team = t.id GROUP BY colour;
rows: DESCRIBE teams == id, INTEGER | colour, VARCHAR;
rows: SELECT dimensions FROM sys.layouts == name, colour;
error 42501: BUILD MODEL m;
halite: CREATE OR REPLACE MODEL m AS SELECT SUM(salary) FROM staff WHERE team = 1 GROUP BY name;
error 42P01: SELECT salary FROM staff;
as;
error 0A000: GRANT QUERY ON MODEL m TO ana;
halite: CREATE OR REPLACE MODEL m AS SELECT COUNT(*) FROM staff GROUP BY home.city;
error 0A000: GRANT QUERY ON MODEL m TO ana;
halite: DROP MODEL m;

-- An admin of one schema gets nothing outside it.
halite: GRANT ADMIN ON SCHEMA reports TO bo;
as: bo;
error 42P01: CREATE VIEW reports.mine AS SELECT * FROM main.teams;
error 42501: CREATE VIEW reports.staff AS SELECT 1 AS team, 1 AS salary;
halite: CREATE VIEW reports.open_teams AS SELECT 1 AS team;
halite: CREATE VIEW reports.people AS SELECT name FROM staff JOIN open_teams USING (team);
error 42501: CREATE OR REPLACE VIEW reports.open_teams AS SELECT 2 AS team;
error 42501: CREATE MODEL mine AS SELECT SUM(total) FROM reports.pay GROUP BY team;
error 42501: CREATE VIEW mine AS SELECT 1;
error 42P01: DROP VIEW reports.teams;
secret: mean;
halite: GRANT QUERY ON staff TO bo;
user: CREATE VIEW reports.mine AS SELECT salary FROM main.staff;
user: GRANT QUERY ON reports.mine TO ana;
rows: SELECT SUM(salary) FROM reports.mine == 400;
error 42501: GRANT QUERY ON staff TO ana;
halite: CREATE VIEW audit AS SELECT * FROM reports.mine;
error 42501: DROP VIEW reports.mine CASCADE;
secret: audit;
halite: REVOKE QUERY ON staff FROM bo;
error 42P17: SELECT SUM(salary) FROM reports.mine;
as: ana;
error 42P17: SELECT * FROM reports.mine;

-- What is made anew under an old name inherits nothing.
rows: SELECT COUNT(*) FROM teams == 2;
halite: DROP TABLE teams;
table: teams parquet ${dir}/teams.parquet;
error 42P01: SELECT COUNT(*) FROM teams;
halite: DROP USER ana;
halite: CREATE USER ana;
halite: GRANT QUERY ON teams TO ana;
reopen;
as: ana;
rows: SELECT COUNT(*) FROM sys.query_history == 0;
rows: SHOW GRANTS == ana, query, table, main, teams, null;

as;
error 42704: GRANT QUERY ON staff TO anna;
message: did you mean "ana";
error 42703: GRANT QUERY (salery) ON staff TO ana;
error 0A000: GRANT QUERY (home.city) ON staff TO ana;
error 0A000: GRANT BUILD (name) ON staff TO ana;
error 42809: GRANT QUERY ON sys.users TO ana;
error 42704: REVOKE QUERY ON staff FROM ana;
halite: REVOKE IF EXISTS QUERY ON staff FROM ana;
error 42809: REVOKE QUERY (budget) ON teams FROM ana;
error 42710: CREATE GROUP ana;
error 42710: CREATE USER public;
halite: CREATE USER IF NOT EXISTS ana;
error 22023: CREATE USER "a:b";
error 42809: DROP GROUP public;
error 22023: ALTER USER ana PASSWORD '';
error 22023: ALTER USER ana PASSWORD 'SCRAM-SHA-256$4096:c2FsdA==$a2V5:a2V5';

-- No error quotes a password.
error 42601: CREATE USER cy PASSWORD hunter2;
secret: hunter2;
error 42601: ALTER USER ana PASSWORD 'hunter2;
secret: hunter2;
error 42601: create user cy identified by 'hunter2';
secret: hunter2;
error 42601: ALTER USER ana PASSWORD 'x' 'hunter2';
secret: hunter2;
error 42601: SELECT user, password FORM staff;
message: FORM;
