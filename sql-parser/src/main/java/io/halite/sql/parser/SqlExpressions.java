package io.halite.sql.parser;

import io.halite.error.ErrorCode;
import io.halite.sql.text.SourceText;
import io.halite.table.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Single expressions, as a model's definition holds them. */
public final class SqlExpressions {
  private SqlExpressions() {}

  /** Parses exactly one expression. It may have no parameter and no subquery. */
  public static SqlNode parse(String text) {
    return Tokens.read(
        text,
        tokens -> {
          SqlNode expression = tokens.grammar().WholeExpression();
          if (tokens.grammar().parameterCount() > 0) {
            throw ErrorCode.UNDEFINED_PARAMETER.error("a parameter cannot be used here");
          }
          for (SqlNode query : Trees.find(expression, node -> node.isA(SqlKind.QUERY))) {
            throw SourceText.error(
                ErrorCode.NOT_SUPPORTED,
                query.getParserPosition(),
                "a subquery cannot be used here");
          }
          return expression;
        });
  }

  public static boolean hasSubquery(String text) {
    SqlNode expression = Tokens.read(text, tokens -> tokens.grammar().WholeExpression());
    return !Trees.find(expression, node -> node.isA(SqlKind.QUERY)).isEmpty();
  }

  /**
   * The text of one expression with computed columns spelled out, safe to put in any place of a
   * generated query. Computed columns may use one another. Inside its own definition, a computed
   * column's name means the table's column.
   */
  public static String expand(String text, Map<String, String> computedColumns) {
    return expand(text, computedColumns, new ArrayList<>());
  }

  /** The same text, with each column's name replaced by what the function makes of its parts. */
  public static String renameColumns(String text, Function<List<String>, String> rename) {
    SourceText source = new SourceText(text);
    StringBuilder renamed = new StringBuilder();
    int copied = 0;
    for (SqlNode column : columnsInOrder(text, source)) {
      renamed.append(text, copied, source.start(column.getParserPosition()));
      renamed.append(rename.apply(((SqlIdentifier) column).names));
      copied = source.end(column.getParserPosition());
    }
    return renamed.append(text, copied, text.length()).toString();
  }

  private static List<SqlNode> columnsInOrder(String text, SourceText source) {
    // A set, because a simple CASE holds its subject once for each WHEN.
    return Trees.columns(parse(text)).stream()
        .distinct()
        .sorted(Comparator.comparingInt(column -> source.start(column.getParserPosition())))
        .toList();
  }

  private static String expand(String text, Map<String, String> computed, List<String> path) {
    SourceText source = new SourceText(text);
    StringBuilder expanded = new StringBuilder("(");
    int copied = 0;
    for (SqlNode column : columnsInOrder(text, source)) {
      Map.Entry<String, String> definition = definition((SqlIdentifier) column, computed);
      if (definition == null
          || path.lastIndexOf(definition.getKey()) == Math.max(0, path.size() - 1)) {
        continue;
      }
      boolean cycle = path.contains(definition.getKey());
      path.add(definition.getKey());
      if (cycle) {
        throw ErrorCode.INVALID_DEFINITION.error(
            "computed columns depend on themselves: " + String.join(" uses ", path));
      }
      if (path.size() > Limits.NESTING) {
        throw Limits.exceeded("levels of computed columns", Limits.NESTING);
      }
      SqlParserPos position = column.getParserPosition();
      expanded.append(text, copied, source.start(position));
      expanded.append(expand(definition.getValue(), computed, path));
      copied = source.end(position);
      path.remove(path.size() - 1);
      if (expanded.length() > Limits.CHARACTERS / 100) {
        throw Limits.exceeded("characters of computed columns", Limits.CHARACTERS / 100);
      }
    }
    expanded.append(text, copied, text.length());
    // A comment at the end would swallow the parenthesis.
    return expanded.append(text.contains("--") ? "\n)" : ")").toString();
  }

  private static Map.@Nullable Entry<String, String> definition(
      SqlIdentifier column, Map<String, String> computed) {
    return computed.entrySet().stream()
        .filter(entry -> column.isSimple() && Names.same(entry.getKey(), column.getSimple()))
        .findFirst()
        .orElse(null);
  }
}
