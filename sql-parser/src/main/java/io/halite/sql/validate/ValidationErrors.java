package io.halite.sql.validate;

import com.google.common.base.Throwables;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.error.NearMiss;
import io.halite.sql.TableLookup;
import io.halite.sql.text.SourceText;
import io.halite.table.Names;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.runtime.CalciteException;
import org.jspecify.annotations.Nullable;

/** Gives Calcite's complaints, which differ only in their text, an SQLSTATE and a near miss. */
final class ValidationErrors {
  private static final Pattern QUOTED = Pattern.compile("'([^']*)'");

  /** The name may have quotes of its own. */
  private static final Pattern BARE_COLUMN =
      Pattern.compile("Column '(.*)' not found in any table");

  private ValidationErrors() {}

  static HaliteException explain(
      Throwable failure, TableLookup tables, Collection<String> columns) {
    List<Throwable> chain = Throwables.getCausalChain(failure);
    CalciteContextException place = null;
    for (Throwable cause : chain) {
      if (cause instanceof HaliteException known) {
        return known;
      }
      place = cause instanceof CalciteContextException context ? context : place;
    }
    String message = String.valueOf(chain.get(chain.size() - 1).getMessage());
    if (message.endsWith("is not a group expr") || message.equals(GroupReferences.UNGROUPED)) {
      return ErrorCode.GROUPING_ERROR.error(GroupReferences.UNGROUPED);
    }
    if (chain.stream().noneMatch(CalciteException.class::isInstance)) {
      return ErrorCode.NOT_SUPPORTED.error(
          "the query has a form that cannot be planned: " + message.lines().findFirst().orElse(""),
          failure);
    }
    HaliteException error = classify(message, place, tables, columns);
    return place == null
        ? error
        : error.at(SourceText.place(place.getPosLine(), place.getPosColumn()));
  }

  private static HaliteException classify(
      String message,
      @Nullable CalciteContextException place,
      TableLookup tables,
      Collection<String> columns) {
    List<String> names = QUOTED.matcher(message).results().map(match -> match.group(1)).toList();
    String first = names.isEmpty() ? "" : names.get(0);
    String quoted = Names.quote(first);
    if (message.startsWith("Object '")) {
      return tables.missing(message.contains("within") ? names.get(1) + "." + first : first);
    }
    if (message.startsWith("Table '") && message.contains("not found")) {
      return ErrorCode.UNDEFINED_TABLE.error(
          "FROM has no table or alias "
              + quoted
              + NearMiss.hint(
                  first, columns.stream().filter(name -> !Names.same(name, first)).toList()));
    }
    if (message.startsWith("Column '") && message.contains("is ambiguous")) {
      return ErrorCode.AMBIGUOUS_COLUMN.error(
          "column " + quoted + " is ambiguous; put its table's name before it");
    }
    if ((message.startsWith("Column '") && message.contains("not found"))
        || message.startsWith("Unknown identifier")
        || message.startsWith("Unknown field")) {
      String table = message.contains("in table '") ? " in " + Names.quote(names.get(1)) : "";
      Matcher bare = BARE_COLUMN.matcher(message);
      boolean isBare = bare.matches();
      String column = isBare ? bare.group(1) : first;
      List<String> others = columns.stream().filter(name -> !Names.same(name, column)).toList();
      // The near miss comes last, since it is cut off for those who may not see every column.
      return ErrorCode.UNDEFINED_COLUMN.error(
          "there is no column "
              + Names.quote(column)
              + table
              + (isBare && wasQuoted(column, place)
                  ? "; text goes in single quotes, as in '" + column.replace("'", "''") + "'"
                  : "")
              + NearMiss.hint(column, others));
    }
    if (message.contains("is not being grouped")) {
      return ErrorCode.GROUPING_ERROR.error(
          "column " + quoted + " must be in GROUP BY or inside an aggregate function");
    }
    if (first.equals("$SCALAR_QUERY")) {
      return ErrorCode.SYNTAX_ERROR.error(
          "a subquery that is used as a value must have one column");
    }
    return code(message).error(message.lines().findFirst().orElse(message));
  }

  /** Calcite's complaint tells so only by how much of the statement the name takes up. */
  private static boolean wasQuoted(String name, @Nullable CalciteContextException place) {
    return place != null
        && place.getEndPosColumn() - place.getPosColumn() + 1 == Names.quote(name).length();
  }

  private static ErrorCode code(String message) {
    String lower = message.toLowerCase(Locale.ROOT);
    if (lower.startsWith("cannot apply")
        || lower.startsWith("no match found")
        || lower.startsWith("invalid number of arguments")) {
      return ErrorCode.UNDEFINED_FUNCTION;
    }
    if (lower.startsWith("duplicate")) {
      return ErrorCode.DUPLICATE_OBJECT;
    }
    if (lower.contains("is not in the select clause")) {
      return ErrorCode.INVALID_COLUMN_REFERENCE;
    }
    if (lower.contains("aggregate") || lower.contains("grouping")) {
      return ErrorCode.GROUPING_ERROR;
    }
    return lower.contains("type") || lower.contains("must be a condition")
        ? ErrorCode.TYPE_MISMATCH
        : ErrorCode.SYNTAX_ERROR;
  }
}
