package io.halite.model;

import io.halite.error.ErrorCode;
import io.halite.table.Names;
import io.halite.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compiles models for tests, where every name is a column except those that start with "no". */
public final class Models implements ExpressionResolver {
  private Models() {}

  /** A model named m with these other keys, in JSON that has single quotes for double. */
  public static DataModel compile(String keys) {
    return edit(null, keys);
  }

  public static DataModel edit(@Nullable DataModel previous, String keys) {
    String json = "{'name': 'm', 'fact': 'f'" + (keys.isEmpty() ? "" : ", ") + keys + "}";
    return compile(ModelJson.parse(json.replace('\'', '"')), previous);
  }

  public static DataModel compile(ModelDefinition definition, @Nullable DataModel previous) {
    return ModelCompiler.compile(definition, new Models(), previous);
  }

  /** Each layout's columns, as in "a b". */
  static List<String> layouts(DataModel model) {
    return model.indexPlan().layouts().stream().map(l -> names(model, l.dimensions())).toList();
  }

  static String names(DataModel model, List<Integer> dimensions) {
    return String.join(" ", dimensions.stream().map(id -> model.dimension(id).name()).toList());
  }

  @Override
  public Resolved dimension(String sql) {
    if (sql.startsWith("no")) {
      throw ErrorCode.UNDEFINED_COLUMN.error("column " + sql + " does not exist");
    }
    return new Resolved(Names.fold(sql).replace("f.", ""), sql, DataType.VARCHAR);
  }

  @Override
  public List<Resolved> measure(String sql) {
    List<String> stored =
        sql.startsWith("AVG")
            ? List.of(sql.replace("AVG", "SUM"), sql.replace("AVG", "COUNT"))
            : List.of(sql);
    return stored.stream()
        .map(part -> new Resolved(Names.fold(part), part, DataType.decimal(38, 2)))
        .toList();
  }
}
