package io.halite.engine.expr;

import static io.halite.engine.expr.Argument.INTEGER;
import static io.halite.engine.expr.Argument.TEXT;
import static io.halite.engine.expr.Definition.define;
import static io.halite.type.DataType.BOOLEAN;
import static io.halite.type.DataType.VARCHAR;

import io.halite.engine.expr.kernel.Kernel;
import io.halite.engine.expr.kernel.Kernels;
import io.halite.engine.expr.value.LikePattern;
import io.halite.engine.expr.value.Regex;
import io.halite.type.DataType;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** LIKE and regular expressions. The text comes first, and a pattern is compiled once. */
public enum PatternFunction implements LibraryFunction {
  /** Of text, a pattern, and an escape character or empty text. ILIKE is this in lower case. */
  LIKE(
      define("", BOOLEAN, TEXT, TEXT, TEXT)
          .prepared(
              1,
              3,
              (call, settings) ->
                  test(new LikePattern(text(settings, 0), text(settings, 1))::matches))),
  REGEXP_MATCHES(
      define("regexp_matches regexp_like regexp rlike", BOOLEAN, TEXT, TEXT, TEXT)
          .orElse(Exprs.literal(""))
          .prepared(1, 3, (call, settings) -> test(regex(settings)::isFoundIn))),
  REGEXP_FULL_MATCH(
      define("regexp_full_match", BOOLEAN, TEXT, TEXT, TEXT)
          .orElse(Exprs.literal(""))
          .prepared(1, 3, (call, settings) -> test(regex(settings)::matches))),
  REGEXP_EXTRACT(
      define("regexp_extract", VARCHAR, TEXT, TEXT, INTEGER, TEXT)
          .orElse(Exprs.literal(0), Exprs.literal(""))
          .prepared(
              1, 4, (call, settings) -> map(call, regex(settings).first((Long) settings.get(1))))),
  REGEXP_EXTRACT_ALL(
      define("regexp_extract_all", DataType.array(VARCHAR), TEXT, TEXT, INTEGER, TEXT)
          .orElse(Exprs.literal(0), Exprs.literal(""))
          .prepared(
              1, 4, (call, settings) -> map(call, regex(settings).all((Long) settings.get(1))))),
  REGEXP_REPLACE(
      define("regexp_replace", VARCHAR, TEXT, TEXT, TEXT, TEXT)
          .orElse(Exprs.literal(""))
          .prepared(
              1, 4, (call, settings) -> map(call, regex(settings).replacer(text(settings, 1))))),
  REGEXP_SPLIT(
      define("regexp_split_to_array string_split_regex", DataType.array(VARCHAR), TEXT, TEXT, TEXT)
          .orElse(Exprs.literal(""))
          .prepared(1, 3, (call, settings) -> map(call, regex(settings)::split)));

  @SuppressWarnings("ImmutableEnumChecker") // A definition holds only pure functions.
  private final Definition definition;

  PatternFunction(Definition definition) {
    this.definition = definition;
  }

  @Override
  public Definition definition() {
    return definition;
  }

  private static String text(List<Object> settings, int index) {
    return (String) settings.get(index);
  }

  /** The pattern is the first setting, and its options are the last. */
  private static Regex regex(List<Object> settings) {
    return new Regex(text(settings, 0), text(settings, settings.size() - 1));
  }

  private static Kernel test(Predicate<String> predicate) {
    return Kernels.test(value -> predicate.test((String) value));
  }

  private static Kernel map(Expr.Call call, Function<String, ?> function) {
    return Kernels.values(call.type(), value -> function.apply((String) value));
  }
}
