package io.halite.server.http;

import io.halite.error.HaliteException;

/** A failure whose HTTP status does not follow from its SQLSTATE. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;

  public Refusal(int status, HaliteException failure) {
    super(failure);
    this.status = status;
  }

  int status() {
    return status;
  }
}
