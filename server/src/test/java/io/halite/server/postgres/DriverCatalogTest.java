package io.halite.server.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Types;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What PostgreSQL's JDBC driver finds in the catalog. */
class DriverCatalogTest extends WithAdmin {
  @Test
  void everyMetadataCallAnswers() throws Exception {
    run(
        "CREATE VIEW a_b AS SELECT 1.50 AS price, ['x'] AS tags",
        "CREATE VIEW axb AS SELECT 1 AS one");
    DatabaseMetaData meta = admin.getMetaData();
    assertThat(column(meta.getSchemas(), "TABLE_SCHEM"))
        .containsExactly("information_schema", "main", "pg_catalog", "sys");
    assertThat(column(meta.getTables(null, "main", "%", new String[] {"TABLE"}), "TABLE_NAME"))
        .containsExactly("t");
    ResultSet price = meta.getColumns(admin.getCatalog(), "main", "a\\_b", "%");
    assertThat(price.next()).isTrue();
    assertThat(
            List.of(
                price.getInt("DATA_TYPE"),
                price.getInt("COLUMN_SIZE"),
                price.getInt("DECIMAL_DIGITS")))
        .containsExactly(Types.NUMERIC, 3, 2);
    assertThat(column(price, "TYPE_NAME")).containsExactly("_text");
    assertThat(meta.getSQLKeywords()).contains("qualify").doesNotContain("select");

    for (Method method : DatabaseMetaData.class.getMethods()) {
      if (method.getDeclaringClass() != DatabaseMetaData.class) {
        continue;
      }
      Object[] arguments =
          Stream.of(method.getParameterTypes())
              .map(
                  type ->
                      type == int.class
                          ? (Object) 0
                          : type == boolean.class ? (Object) false : null)
              .toArray();
      if (arguments.length >= 3 && method.getParameterTypes()[2] == String.class) {
        arguments[2] = "t";
      }
      try {
        method.invoke(meta, arguments);
      } catch (InvocationTargetException failure) {
        // Those that the driver itself lacks.
        assertThat(failure.getCause())
            .as(method + ": " + failure.getCause())
            .isInstanceOf(SQLFeatureNotSupportedException.class);
      }
    }
  }

  @Test
  void theCatalogShowsAUserOnlyWhatWasGranted() throws SQLException {
    run(
        "CREATE SCHEMA secret",
        "CREATE VIEW secret.v AS SELECT 1 AS hush",
        "CREATE VIEW open AS SELECT x FROM t");
    String oid = lines(admin, "SELECT 'secret.v'::regclass").get(0);
    String all =
        "SELECT relname, attname FROM pg_class c JOIN pg_attribute ON attrelid = c.oid"
            + " WHERE relnamespace::regnamespace NOT IN ('pg_catalog', 'information_schema', 'sys') ORDER BY 1, 2";
    assertThat(lines(admin, all)).containsExactly("open, x", "t, k", "t, x", "v, hush");
    try (Connection ann = connect("ann")) {
      assertThat(lines(ann, all)).isEmpty();
      refusal("42P01", () -> execute(ann, "SELECT * FROM t"));
      execute(admin, "GRANT QUERY (k) ON TABLE t TO ann; GRANT QUERY ON TABLE open TO ann");
      assertThat(lines(ann, all)).containsExactly("open, x", "t, k");
      assertThat(
              lines(
                  ann,
                  "SELECT column_name FROM information_schema.columns WHERE table_name IN ('t', 'v')"))
          .containsExactly("k");
      assertThat(column(ann.getMetaData().getSchemas(), "TABLE_SCHEM")).doesNotContain("secret");
      assertThat(
              lines(
                  ann,
                  "SELECT "
                      + oid
                      + "::regclass, pg_get_viewdef('open') IS NULL, definition IS NULL FROM pg_views"))
          .containsExactly(oid + ", true, true");
      assertThat(lines(ann, "SELECT rolname FROM pg_roles WHERE rolcanlogin"))
          .containsExactly("ann");
      refusal("42P01", () -> execute(ann, "SELECT 'secret.v'::regclass"));
      refusal("42501", () -> execute(ann, "DROP VIEW open"));
      refusal("42501", () -> execute(ann, "SET memory_limit = '1GB'"));
      refusal("42501", () -> connect("ann", "options=-c%20memory_limit=1GB"));
      execute(admin, "REVOKE QUERY ON TABLE open FROM ann");
      assertThat(lines(ann, all)).containsExactly("t, k");
      execute(admin, "DROP USER ann");
      refusal("28000", () -> execute(ann, "SELECT 1"));
    }
  }
}
