package io.halite.jdbc;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.Halite;
import io.halite.testing.WithWarehouse;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.Statement;
import java.sql.Struct;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;

class NestedValuesTest extends WithWarehouse {
  private static final String ROWS =
      """
      FROM (VALUES ([{'a': 1, 'b c': ['x', NULL]}, NULL], {'n': 1.5::DECIMAL(4,1)}, MAP {'z': [1], 'y': NULL}),
        (NULL, NULL, NULL), ([], {'n': NULL}, MAP {})) t(l, s, m)
      """;

  @Test
  void jdbcGivesArraysStructsAndMaps() throws Exception {
    warehouse.table("t", ROWS);
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT * FROM t")) {
      ResultSetMetaData columns = rows.getMetaData();
      assertThat(
              List.of(columns.getColumnType(1), columns.getColumnType(2), columns.getColumnType(3)))
          .containsExactly(Types.ARRAY, Types.STRUCT, Types.OTHER);
      assertThat(columns.getColumnTypeName(1))
          .isEqualTo("ROW(a INTEGER, \"b c\" VARCHAR ARRAY) ARRAY");
      assertThat(columns.getColumnTypeName(3)).isEqualTo("MAP<VARCHAR, INTEGER ARRAY>");
      assertThat(columns.getColumnClassName(3)).isEqualTo(Map.class.getName());
      assertThat(rows.next()).isTrue();
      Struct[] elements = (Struct[]) rows.getArray(1).getArray();
      assertThat(elements[1]).isNull();
      assertThat((String[]) ((Array) elements[0].getAttributes()[1]).getArray())
          .containsExactly("x", null);
      assertThat((Object) rows.getObject(2, Map.class))
          .isEqualTo(Map.of("n", new BigDecimal("1.5")));
      Map<?, ?> map = (Map<?, ?>) rows.getObject(3);
      assertThat(List.<Object>copyOf(map.keySet())).containsExactly("z", "y");
      assertThat((Integer[]) ((Array) requireNonNull(map.get("z"))).getArray()).containsExactly(1);
      assertThat(map.toString()).isEqualTo("{z=[1], y=NULL}").isEqualTo(rows.getString(3));
      assertThat(rows.next()).isTrue();
      assertThat(rows.getObject(3)).isNull();
    }
  }

  @Test
  void listsMapsAndStructsAreParameters() throws Exception {
    warehouse.checkAgainst(
        warehouse.duckdb("VALUES ('b', 2, 7)"),
        "none",
        "SELECT k, v, CAST(? AS STRUCT(n INT)).n FROM UNNEST(?) m(k, v) JOIN UNNEST(?) l(x) ON x ="
            + " v",
        connection.createStruct("one", new Object[] {7}),
        Map.of("a", 1, "b", 2),
        List.of(2, 3));
  }

  @Test
  void arrowKeepsTheNesting() throws Exception {
    warehouse.table("t", ROWS);
    try (Halite halite = Halite.open(folder.resolve("db"));
        ArrowReader reader = halite.query("SELECT * FROM t")) {
      assertThat(reader.loadNextBatch()).isTrue();
      VectorSchemaRoot batch = reader.getVectorSchemaRoot();

      assertThat(batch.getVector("m")).isInstanceOf(MapVector.class);
      assertThat(batch.contentToTSVString().lines())
          .containsExactly(
              "l\ts\tm",
              "[{\"a\":1,\"b c\":[\"x\",null]},null]\t{\"n\":1.5}"
                  + "\t[{\"key\":\"z\",\"value\":[1]},{\"key\":\"y\"}]",
              "null\tnull\tnull",
              "[]\t{}\t[]");
    }
  }
}
