package io.halite.storage.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import io.halite.engine.expr.TextForms;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.error.NearMiss;
import io.halite.model.Span;
import io.halite.type.DataType;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The options of a table or of COPY, by lower-case name. Each getter refuses a bad value. */
public final class Options {
  private final String owner;
  private final Map<String, String> values;

  /** Refuses a name that is not known. {@code owner} is a word such as "CSV", for messages. */
  public Options(String owner, Map<String, String> values, List<String> known) {
    this.owner = owner;
    this.values = values;
    for (String name : values.keySet()) {
      if (!known.contains(name)) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "unknown "
                + owner
                + " option \""
                + name
                + "\"; the options are "
                + String.join(", ", known)
                + NearMiss.hint(name, known));
      }
    }
  }

  public boolean has(String name) {
    return values.containsKey(name);
  }

  public String text(String name, String absent) {
    return values.getOrDefault(name, absent);
  }

  public boolean flag(String name, boolean absent) {
    if (!(TextForms.tryParse(text(name, Boolean.toString(absent)), DataType.BOOLEAN)
        instanceof Long flag)) {
      throw invalid(name, "'true' or 'false'");
    }
    return flag != 0;
  }

  /** One of the choices, which are in lower case. The first is the default. */
  public String choice(String name, String... choices) {
    String value = Ascii.toLowerCase(text(name, choices[0]));
    if (!List.of(choices).contains(value)) {
      throw invalid(name, "one of '" + String.join("', '", choices) + "'");
    }
    return value;
  }

  /** Text with no line break, in which {@code \t} stands for a tab. */
  public String separator(String name, String absent) {
    String value = text(name, absent).replace("\\t", "\t");
    if (value.isEmpty() || value.contains("\n") || value.contains("\r")) {
      throw invalid(name, "some text with no line break");
    }
    return value;
  }

  public char character(String name, char absent) {
    String value = separator(name, String.valueOf(absent));
    if (value.length() != 1) {
      throw invalid(name, "one character");
    }
    return value.charAt(0);
  }

  /** A length of time above zero. */
  public Span span(String name, String absent) {
    return Span.parse(text(name, absent))
        .filter(span -> span.count() > 0)
        .orElseThrow(() -> invalid(name, "a length of time such as '30 seconds' or '7 days'"));
  }

  /** How long another system may take to answer. */
  public Duration timeout() {
    Duration length = span("timeout", "10 seconds").length();
    if (length.toHours() > 24) {
      throw invalid("timeout", "at most '1 day'");
    }
    return length;
  }

  public Charset encoding() {
    try {
      return Charset.forName(text("encoding", UTF_8.name()));
    } catch (IllegalArgumentException e) {
      throw invalid("encoding", "a name such as 'UTF-8' or 'windows-1252'");
    }
  }

  public HaliteException invalid(String name, String valid) {
    return ErrorCode.INVALID_ARGUMENT.error(
        "the "
            + owner
            + " option "
            + name
            + " must be "
            + valid
            + ", not '"
            + values.get(name)
            + "'");
  }
}
