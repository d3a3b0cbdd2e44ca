package io.halite.pgcatalog;

import static io.halite.engine.expr.Argument.ANY;
import static io.halite.engine.expr.Argument.PRINTED;
import static io.halite.engine.expr.Argument.TEXT;
import static io.halite.type.DataType.VARCHAR;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Signature;
import io.halite.engine.expr.TextForms;
import io.halite.error.ErrorCode;
import io.halite.sql.function.SuppliedFunction;
import io.halite.sql.parser.Tokens;
import io.halite.storage.export.TextResults;
import io.halite.table.Names;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The functions with which clients put names and values into SQL or JSON, and take names apart. */
public final class Quoting {
  private static final Pattern PLAIN = Pattern.compile("[a-z_][a-z0-9_$]*");
  private static final Pattern PART =
      Pattern.compile("\\s*+(?:\"((?:[^\"]++|\"\")++)\"|([^\\s.\"]++))\\s*+(?:\\.(?!$)|$)");
  private static final Pattern SPECIFIER = Pattern.compile("%(?:([1-9]\\d{0,3})\\$)?(.?)");
  private static final Set<String> RESERVED = Set.copyOf(Tokens.reservedWords());

  private Quoting() {}

  static List<SuppliedFunction> functions(ZoneId zone) {
    return List.of(
        SuppliedFunction.of("quote_ident", VARCHAR, row -> name((String) row[0]), TEXT),
        SuppliedFunction.of("quote_literal", VARCHAR, row -> literal((String) row[0]), PRINTED),
        SuppliedFunction.of(
            "parse_ident", DataType.array(VARCHAR), row -> parts((String) row[0]), TEXT),
        SuppliedFunction.of("format", VARCHAR, Quoting::format, PRINTED).repeating().withNulls(),
        new SuppliedFunction(
            Signature.of("json_build_object", ANY, ANY).repeating(),
            VARCHAR,
            call -> row -> object(call.arguments(), row, zone),
            /* isStrict= */ false,
            /* isDeterministic= */ true));
  }

  /** In quotes only if PostgreSQL would need them. */
  public static String name(String name) {
    return PLAIN.matcher(name).matches() && !RESERVED.contains(name) ? name : Names.quote(name);
  }

  public static String literal(String text) {
    return TextForms.literal(text);
  }

  /** The parts of a dotted name, in lower case unless they are quoted. */
  public static List<String> parts(String name) {
    List<String> parts = new ArrayList<>();
    Matcher part = PART.matcher(name);
    do {
      if (!part.lookingAt()) {
        throw ErrorCode.INVALID_ARGUMENT.error(TextForms.excerpt(name) + " is not a name");
      }
      parts.add(
          part.group(1) == null ? Names.fold(part.group(2)) : part.group(1).replace("\"\"", "\""));
    } while (part.region(part.end(), name.length()).regionStart() < name.length());
    return parts;
  }

  private static @Nullable String format(@Nullable Object[] row) {
    if (!(row[0] instanceof String pattern)) {
      return null;
    }
    StringBuilder text = new StringBuilder();
    Matcher specifier = SPECIFIER.matcher(pattern);
    int latest = 0;
    while (specifier.find()) {
      String value = "%";
      if (!specifier.group(2).equals("%")) {
        latest = specifier.group(1) == null ? latest + 1 : Integer.parseInt(specifier.group(1));
        if (latest >= row.length) {
          throw ErrorCode.INVALID_ARGUMENT.error("FORMAT has too few arguments");
        }
        value = formatted(specifier.group(2), (String) row[latest]);
      }
      specifier.appendReplacement(text, Matcher.quoteReplacement(value));
    }
    if (latest == 0 && row.length > 1 && pattern.contains("{")) {
      throw ErrorCode.INVALID_ARGUMENT.error("FORMAT takes %s, %I and %L, not braces");
    }
    return specifier.appendTail(text).toString();
  }

  private static String formatted(String specifier, @Nullable String value) {
    return switch (specifier) {
      case "s" -> value == null ? "" : value;
      case "L" -> value == null ? "NULL" : literal(value);
      case "I" -> {
        if (value == null) {
          throw ErrorCode.INVALID_ARGUMENT.error("FORMAT cannot write NULL as a name");
        }
        yield name(value);
      }
      default ->
          throw ErrorCode.INVALID_ARGUMENT.error("FORMAT takes %s, %I and %L, not %" + specifier);
    };
  }

  private static String object(List<Expr> arguments, @Nullable Object[] row, ZoneId zone) {
    List<Column> fields = new ArrayList<>();
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < row.length; i += 2) {
      Object key = row[i];
      if (key == null || i + 1 == row.length) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "JSON_BUILD_OBJECT takes pairs of a key and a value");
      }
      fields.add(
          new Column(
              TextForms.format(key, arguments.get(i).type(), zone), arguments.get(i + 1).type()));
      values.add(row[i + 1]);
    }
    return TextResults.json(values, DataType.struct(fields), zone);
  }
}
