package io.halite.sample.tpcds;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Expands one query template. A template is lines such as {@code define YEAR = random(1998, 2002,
 * uniform);} followed by SQL in which {@code [YEAR]} or {@code [STATE.3]} stands for a value.
 */
final class Template {
  private static final Pattern DEFINITION =
      Pattern.compile("(?im)^\\s*define\\s+(\\w+)\\s*=\\s*([^;]+);");
  private static final Pattern REFERENCE = Pattern.compile("\\[(\\w+)(?:\\.(\\d+))? ?]");
  private static final Pattern CALL = Pattern.compile("(?s)(\\w+)\\((.*)\\)");
  private static final DateTimeFormatter DATE =
      DateTimeFormatter.ofPattern("yyyy-M-d", Locale.ROOT);

  /** What the templates count, as at scale 1. Larger scales only add to these. */
  private static final Map<String, Integer> ROW_COUNTS =
      Map.of(
          "active_cities",
          2,
          "active_counties",
          1,
          "active_states",
          1,
          "store",
          12,
          "store_sales",
          2_880_404);

  /** The position of the weight that favours large cities. */
  private static final String LARGE_CITIES = "3";

  /** A list may ask for more distinct values than there are, and then repeats some. */
  private static final int ATTEMPTS_AT_A_NEW_VALUE = 100;

  private final Distributions distributions;
  private final Random random;
  private final Map<String, List<String>> values = new HashMap<>();

  Template(Distributions distributions, Random random) {
    this.distributions = distributions;
    this.random = random;
  }

  /** The template's statements. */
  List<String> expand(String template) {
    Matcher definitions = DEFINITION.matcher(template.replaceAll("--.*", ""));
    while (definitions.find()) {
      values.put(definitions.group(1).toUpperCase(Locale.ROOT), list(definitions.group(2).strip()));
    }
    values.put("_LIMITA", List.of(""));
    values.put("_LIMITB", List.of(""));
    values.put("_LIMITC", List.of("LIMIT " + values.getOrDefault("_LIMIT", List.of("100")).get(0)));
    return Splitter.on(';')
        .trimResults()
        .omitEmptyStrings()
        .splitToList(substitute(definitions.replaceAll("")));
  }

  private String substitute(String text) {
    return REFERENCE
        .matcher(text)
        .replaceAll(
            reference -> {
              String name = reference.group(1).toUpperCase(Locale.ROOT);
              int position = reference.group(2) == null ? 1 : Integer.parseInt(reference.group(2));
              return Matcher.quoteReplacement(
                  requireNonNull(values.get(name), name).get(position - 1));
            });
  }

  private List<String> list(String expression) {
    Matcher call = CALL.matcher(expression);
    if (!call.matches() || !call.group(1).equalsIgnoreCase("ulist")) {
      return List.of(value(expression));
    }
    List<String> arguments = split(call.group(2), ',');
    List<String> drawn = new ArrayList<>();
    while (drawn.size() < number(arguments.get(1))) {
      String next = value(arguments.get(0));
      for (int i = 0; i < ATTEMPTS_AT_A_NEW_VALUE && drawn.contains(next); i++) {
        next = value(arguments.get(0));
      }
      drawn.add(next);
    }
    return drawn;
  }

  private String value(String expression) {
    List<String> terms = split(expression, '+');
    if (terms.size() > 1) {
      return String.join("", terms.stream().map(this::value).toList());
    }
    List<String> quotient = split(expression, '/');
    if (quotient.size() == 2) {
      return Integer.toString(number(quotient.get(0)) / number(quotient.get(1)));
    }
    Matcher call = CALL.matcher(expression);
    return call.matches()
        ? call(call.group(1).toLowerCase(Locale.ROOT), split(call.group(2), ','))
        : substitute(expression.replace("\"", ""));
  }

  private String call(String function, List<String> arguments) {
    String first = arguments.get(0);
    return switch (function) {
      case "random" ->
          Integer.toString(random.nextInt(number(first), number(arguments.get(1)) + 1));
      case "date" ->
          LocalDate.ofEpochDay(random.nextLong(day(first), day(arguments.get(1)) + 1)).toString();
      case "text" -> {
        String choice = arguments.get(random.nextInt(arguments.size()));
        yield value(split(choice.substring(1, choice.length() - 1), ',').get(0));
      }
      case "dist" ->
          distributions.draw(
              value(first),
              number(arguments.get(1)),
              number(arguments.get(2).replace("large", LARGE_CITIES)),
              random);
      case "distmember" ->
          distributions.member(value(first), number(arguments.get(1)), number(arguments.get(2)));
      case "rowcount" -> {
        String name = value(first).toLowerCase(Locale.ROOT);
        Integer rows = ROW_COUNTS.get(name);
        yield Integer.toString(rows != null ? rows : distributions.size(name));
      }
      default -> throw new IllegalArgumentException("Unknown template function " + function);
    };
  }

  private int number(String expression) {
    return Integer.parseInt(value(expression));
  }

  private long day(String expression) {
    return LocalDate.parse(value(expression), DATE).toEpochDay();
  }

  /** Splits at each separator outside quotes and brackets. */
  private static List<String> split(String text, char separator) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    int depth = 0;
    boolean quoted = false;
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next == '"' || quoted) {
        quoted ^= next == '"';
      } else if (next == '(' || next == '{') {
        depth++;
      } else if (next == ')' || next == '}') {
        depth--;
      } else if (next == separator && depth == 0) {
        parts.add(text.substring(start, i).strip());
        start = i + 1;
      }
    }
    parts.add(text.substring(start).strip());
    return parts;
  }
}
