package io.halite.sql;

import static io.halite.sql.parser.StatementParser.parse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.error.HaliteException;
import io.halite.model.AggregationGroup;
import io.halite.model.ModelDefinition;
import io.halite.model.ModelDefinition.Join;
import io.halite.model.ModelDefinition.JoinType;
import io.halite.segment.Granularity;
import io.halite.sql.parser.SqlExpressions;
import io.halite.sql.statement.Statement;
import io.halite.sql.statement.Statement.IfExists;
import io.halite.table.FileFormat;
import io.halite.table.TableName;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementParserTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          /* c */ create schema if not exists Sales; -- c | CreateSchema[name=Sales, ifExists=KEEP]
          DROP SCHEMA IF EXISTS s CASCADE | DropSchema[name=s, ifExists=true, cascade=true]
          CREATE OR REPLACE VIEW s.v AS (SELECT 1) /* c */ ; | CreateView[name=s.v, ifExists=REPLACE, sql=(SELECT 1)]
          CREATE MODEL FROM 'it''s.json' | CreateModelFromFile[path=it's.json, ifExists=FAIL]
          DROP TABLE "a""b" | DropRelation[kind=TABLE, name=a"b, ifExists=false, cascade=false, purge=false]
          DROP VIEW IF EXISTS halite.s.v CASCADE | DropRelation[kind=VIEW, name=s.v, ifExists=true, cascade=true, purge=false]
          DROP TABLE t CASCADE PURGE | DropRelation[kind=TABLE, name=t, ifExists=false, cascade=true, purge=true]
          REFRESH TABLE t FORCE | RefreshTable[name=t, force=true]
          DROP MODEL model | DropModel[model=model, ifExists=false]
          BUILD MODEL m | BuildModel[model=m, range=TimeRange[from=null, to=null, only=], force=false, async=false]
          BUILD MODEL m FROM '2025-01-01' TO DATE '2025-02-01' FORCE ASYNC | BuildModel[model=m, range=TimeRange[from=2025-01-01, to=2025-02-01, only=], force=true, async=true]
          MERGE SEGMENTS OF m ASYNC | MergeSegments[model=m, range=TimeRange[from=null, to=null, only=], async=true]
          DROP SEGMENTS OF m TO '2025-02-01' FORCE | ChangeSegments[change=DROP, model=m, range=TimeRange[from=null, to=2025-02-01, only=], force=true]
          freeze segments of m from '2025-01-01' to '2025-02-01' | ChangeSegments[change=FREEZE, model=m, range=TimeRange[from=2025-01-01, to=2025-02-01, only=], force=false]
          DROP MODEL segments FORCE | Forced[edit=DropModel[model=segments, ifExists=false]]
          CREATE OR REPLACE FORCE MODEL FROM 'm.json' | Forced[edit=CreateModelFromFile[path=m.json, ifExists=REPLACE]]
          CREATE OR REPLACE MODEL FROM 'm.json' FORCE | Forced[edit=CreateModelFromFile[path=m.json, ifExists=REPLACE]]
          CANCEL JOB 12 | CancelJob[id=12]
          RETRY JOB 12 ASYNC | RetryJob[id=12, async=true]
          BACKUP TO 'copies/today' | Backup[folder=copies/today]
          VERIFY MODEL m | VerifyModel[model=m]
          SET INDEXES = on | SetOption[name=indexes, value=on]
          SET threads TO 2 | SetOption[name=threads, value=2]
          SET TIME ZONE 'Asia/Tokyo' | SetOption[name=time_zone, value=Asia/Tokyo]
          show indexes | Show[listing=INDEXES]
          SHOW CREATE MODEL m | ShowCreateModel[model=m]
          SHOW CREATE VIEW v | ShowCreateRelation[kind=VIEW, name=v]
          DESCRIBE s.order | Describe[name=s.order]
          """)
  void statementsBecomeValues(String sql, String expected) {
    assertThat(parse(sql)).hasToString(expected);
  }

  @Test
  void explainAndVerifyHoldAQuery() {
    Statement.Explain explain = (Statement.Explain) parse("EXPLAIN ANALYZE SELECT ?, ?");
    assertThat(explain.analyze()).isTrue();
    assertThat(explain.query().parameterCount()).isEqualTo(2);
    assertThat(parse("VERIFY WITH t AS (SELECT 1) TABLE t"))
        .isInstanceOf(Statement.VerifyQuery.class);
  }

  @Test
  void aTableHasColumnsAndOptions() {
    assertThat(
            parse(
                "CREATE EXTERNAL TABLE IF NOT EXISTS t (date DATE, 이름 TEXT, tags INT[]) STORED AS"
                    + " csv LOCATION 'a/*.csv' OPTIONS (Header false, 'delimiter' = ';')"))
        .isEqualTo(
            new Statement.CreateTable(
                TableName.of("t"),
                IfExists.KEEP,
                List.of(
                    new Column("date", DataType.DATE),
                    new Column("이름", DataType.VARCHAR),
                    new Column("tags", DataType.array(DataType.INTEGER))),
                FileFormat.CSV,
                "a/*.csv",
                Map.of("header", "false", "delimiter", ";")));
  }

  private static ModelDefinition model(String rest) {
    return ((Statement.CreateModel) parse("CREATE MODEL m " + rest)).definition();
  }

  @Test
  void theShortFormKeepsTheUsersText() {
    ModelDefinition model =
        model(
            """
            PARTITION BY sold_on FORMAT 'yyyyMMdd' EVERY month TIME ZONE 'Asia/Tokyo' AS
            SELECT Sum( amount ) revenue, COUNT(DISTINCT buyer), (a+b)*2 AS size, S.CITY
            FROM fact f JOIN crm.shop s ON (f.shop = s.id) AND s.open LEFT JOIN item USING (k, j)
            WHERE status <> 'void'
            GROUP BY DATE_TRUNC('day', sold_at), ROLLUP(country, 4), CUBE((brand, size), channel)
            """);
    assertThat(model.partition())
        .isEqualTo(new ModelDefinition.Partition("sold_on", "yyyyMMdd", Granularity.MONTH));
    assertThat(model.timeZone()).isEqualTo(ZoneId.of("Asia/Tokyo"));
    assertThat(model.factAlias()).isEqualTo("f");
    assertThat(model.joins())
        .containsExactly(
            new Join(
                new TableName("crm", "shop"), "s", JoinType.INNER, "(f.shop = s.id) AND s.open"),
            new Join(
                TableName.of("item"),
                "item",
                JoinType.LEFT,
                "\"f\".k = \"item\".k AND \"f\".j = \"item\".j"));
    assertThat(model.filter()).isEqualTo("status <> 'void'");
    assertThat(model.computedColumns()).isEqualTo(Map.of("size", "(a+b)*2"));
    assertThat(model.measures().values()).containsExactly("Sum( amount )", "COUNT(DISTINCT buyer)");
    assertThat(model.measures()).containsKey("revenue");
    AggregationGroup group = model.aggregationGroups().get(0);
    assertThat(group.mandatory()).containsExactly("DATE_TRUNC('day', sold_at)");
    assertThat(group.hierarchies()).containsExactly(List.of("country", "S.CITY"));
    assertThat(group.joints()).containsExactly(List.of("brand", "size"));
    assertThat(group.includes()).hasSize(6).endsWith("channel");
  }

  @Test
  void anAliasDoesNotHideAColumnOfAModel() {
    ModelDefinition model = model("AS SELECT DATE_TRUNC('day', ts) ts, SUM(x) FROM t GROUP BY ALL");
    assertThat(model.computedColumns()).isEmpty();
    assertThat(model.aggregationGroups().get(0).mandatory())
        .containsExactly("DATE_TRUNC('day', ts)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          ~~ | 42601 | syntax error at the end of the statement
          SELEC 1 | 42601 | did you mean "SELECT"?
          INSERT INTO t VALUES (1) | 0A000 | read-only
          CREATE TABLE t (a INT) | 42601 | column 8: syntax error at 'TABLE': expected EXTERNAL TABLE
          CREATE EXTERNAL TABLE t STORED AS parqet LOCATION 'x' | 42601 | did you mean "PARQUET"?
          CREATE EXTERNAL TABLE t (a INT, A INT) STORED AS CSV LOCATION 'x' | 42701 | column 33
          CREATE EXTERNAL TABLE t (a DECIMAL(39)) STORED AS CSV LOCATION 'x' | 22023 | column 28
          CREATE OR REPLACE VIEW IF NOT EXISTS v AS SELECT 1 | 42601 | not both
          CREATE VIEW v AS SELECT ? | 42P02 | parameters
          CREATE MODEL m PARTITION BY d EVERY WEEK AS SELECT 1 | 42601 | expected DAY, MONTH or YEAR
          CREATE MODEL m TIME ZONE 'Mars' AS SELECT 1 | 22023 | column 26
          CREATE MODEL m AS SELECT a FROM t GROUP BY b | 42803 | column 26: a must be in GROUP BY
          CREATE MODEL m AS SELECT SUM(a) FROM t GROUP BY 1 | 42803 | column 49
          CREATE MODEL m AS SELECT * FROM t | 42P17 | column 26
          CREATE MODEL m AS SELECT SUM(a) FROM t HAVING SUM(a) > 1 | 42P17 | HAVING
          CREATE MODEL m AS SELECT SUM(a) FROM t LIMIT 1 | 42P17 | LIMIT
          CREATE MODEL m AS SELECT SUM(a) FROM t, u | 42P17 | column 41
          CREATE MODEL m AS SELECT SUM(a) FROM t FULL JOIN u ON a = b | 42P17 | LEFT JOIN
          CREATE MODEL m AS SELECT SUM(a) FROM (SELECT 1 a) t | 42P17 | view
          CREATE MODEL m AS SELECT SUM(a) FROM t GROUP BY GROUPING SETS ((a), ()) | 42P17 | JSON form
          """)
  void badStatementsAreRefused(String sql, String sqlState, String message) {
    assertThatThrownBy(() -> parse(sql))
        .isInstanceOfSatisfying(
            HaliteException.class, e -> assertThat(e.code().sqlState()).isEqualTo(sqlState))
        .hasMessageContaining(message);
  }

  @Test
  void anExpressionCannotLeaveItsPlace() {
    for (String text :
        List.of("1) OR (1", "a, b", "a FROM t", "a; b", "a /*", "?", "(SELECT 1)", "")) {
      assertThatThrownBy(() -> SqlExpressions.expand(text, Map.of()), text)
          .isInstanceOf(HaliteException.class);
    }
    assertThat(SqlExpressions.expand("a -- c", Map.of())).isEqualTo("(a -- c\n)");
  }

  @Test
  void computedColumnsAreSpelledOut() {
    Map<String, String> computed = Map.of("net", "amount - tax", "tax", "tax * 2", "sum", "1");
    assertThat(
            SqlExpressions.expand(
                "SUM(CASE NET WHEN 1 THEN t.net WHEN 2 THEN 'net' END)", computed))
        .isEqualTo("(SUM(CASE (amount - (tax * 2)) WHEN 1 THEN t.net WHEN 2 THEN 'net' END))");
    assertThatThrownBy(() -> SqlExpressions.expand("a", Map.of("a", "b", "b", "a + 1")))
        .hasMessageEndingWith("a uses b uses a");
  }
}
