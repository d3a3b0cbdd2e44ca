package io.halite.sample;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.halite.error.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Files on the class path, named as for {@link Class#getResource}. */
public final class Resources {
  private Resources() {}

  public static InputStream open(Class<?> neighbour, String name) {
    InputStream stream = neighbour.getResourceAsStream(name);
    if (stream == null) {
      throw ErrorCode.UNDEFINED_FILE.error(
          name
              + " is not on the class path; add the optional dependencies of halite-sample-models");
    }
    return stream;
  }

  public static String text(Class<?> neighbour, String name) {
    try (InputStream stream = open(neighbour, name)) {
      return new String(stream.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
