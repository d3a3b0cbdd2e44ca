package io.halite.server.core;

import java.util.Locale;

/** How a client reached the server. */
public enum Protocol {
  AVATICA,
  JDBC,
  HTTP,
  POSTGRES;

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
