package io.halite.sql.function;

import com.google.common.collect.Sets;
import io.halite.engine.expr.ArrayFunction;
import io.halite.engine.expr.IntervalFunction;
import io.halite.engine.expr.LibraryFunction;
import io.halite.engine.expr.MathFunction;
import io.halite.engine.expr.NestedFunction;
import io.halite.engine.expr.PatternFunction;
import io.halite.engine.expr.TextFunction;
import io.halite.engine.expr.TimeFunction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.jspecify.annotations.Nullable;

/**
 * The functions that queries can call, one operator to a name. Of Calcite's own, it has only the
 * syntax, such as OVER and AS, and the aggregates that Calcite's rules must recognise.
 */
public final class HaliteOperators implements SqlOperatorTable {
  public static final HaliteOperators INSTANCE = new HaliteOperators();

  /** Starts the name of a function that has another meaning in JDBC's {@code {fn ...}} escape. */
  public static final String ESCAPED = "fn:";

  /** Starts the name of an aggregate whose last arguments stand for its ORDER BY. */
  public static final String ORDERED = "ordered:";

  /** Words in the text that comes before each key of that ORDER BY. */
  public static final String DESCENDING = "DESC";

  public static final String NULLS_FIRST = "FIRST";

  /** Starts the name of a function that only an operator calls. */
  public static final String OPERATOR = "operator:";

  private final Map<String, SqlOperator> functions;
  private final List<SqlOperator> operators;

  private HaliteOperators() {
    Map<String, List<Overload>> overloads = new HashMap<>();
    for (Overload overload : overloads()) {
      for (String name : overload.signature().names()) {
        overloads.computeIfAbsent(name, key -> new ArrayList<>()).add(overload);
      }
    }
    Map<String, SqlOperator> byName = new HashMap<>(Aggregates.byName());
    overloads.forEach((name, list) -> byName.put(name, new ScalarOperator(name, list)));
    for (SqlOperator operator : WindowTranslator.OPERATORS) {
      byName.put(operator.getName().toLowerCase(Locale.ROOT), operator);
    }
    byName.put("grouping", SqlStdOperatorTable.GROUPING);
    byName.put("grouping_id", SqlStdOperatorTable.GROUPING);
    functions = Map.copyOf(byName);
    List<SqlOperator> all = new ArrayList<>(functions.values());
    all.add(SqlStdOperatorTable.CAST);
    operators = List.copyOf(all);
  }

  static List<Overload> overloads() {
    List<Overload> overloads = new ArrayList<>();
    for (LibraryFunction[] family :
        List.<LibraryFunction[]>of(
            TextFunction.values(),
            PatternFunction.values(),
            MathFunction.values(),
            TimeFunction.values(),
            ArrayFunction.values(),
            NestedFunction.values())) {
      for (LibraryFunction function : family) {
        overloads.add(Overload.of(function));
      }
    }
    overloads.addAll(OtherSpellings.all());
    overloads.addAll(NestedSpellings.all());
    overloads.addAll(SubscriptSpellings.all());
    overloads.addAll(TimeSpellings.all());
    overloads.addAll(IntervalSpellings.all());
    overloads.addAll(CalendarSpellings.all());
    overloads.addAll(FormatSpellings.all());
    // Last, so that text and NULL are taken for timestamps where a function takes either.
    for (IntervalFunction function : IntervalFunction.values()) {
      overloads.add(Overload.of(function));
    }
    return overloads;
  }

  /** The function of a name in any case. */
  public @Nullable SqlOperator find(String name) {
    return functions.get(name.toLowerCase(Locale.ROOT));
  }

  /** Every name that can be called, in lower case. */
  public Set<String> names() {
    return Sets.filter(
        functions.keySet(), name -> !name.startsWith(ORDERED) && !name.startsWith(OPERATOR));
  }

  @Override
  public void lookupOperatorOverloads(
      SqlIdentifier name,
      @Nullable SqlFunctionCategory category,
      SqlSyntax syntax,
      List<SqlOperator> found,
      SqlNameMatcher matcher) {
    if (syntax.family != SqlSyntax.FUNCTION) {
      SqlStdOperatorTable.instance()
          .lookupOperatorOverloads(name, category, syntax, found, matcher);
      return;
    }
    SqlOperator function = name.isSimple() ? find(name.getSimple()) : null;
    if (function != null) {
      found.add(function);
    }
  }

  @Override
  public List<SqlOperator> getOperatorList() {
    return operators;
  }
}
