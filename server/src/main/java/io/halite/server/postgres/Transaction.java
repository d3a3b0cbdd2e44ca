package io.halite.server.postgres;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.session.settings.Setting;
import io.halite.table.Names;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A transaction block as clients expect it to behave. It bounds settings and cursors. Every
 * statement still commits by itself, so a rollback that leaves an addition behind says so.
 */
final class Transaction {
  private static final int MOST_SAVEPOINTS = 1000;

  /**
   * @param name null for the start of the block
   * @param afterCommit the values that SET LOCAL had hidden by then
   */
  private record Mark(
      @Nullable String name,
      Map<String, String> parameters,
      Map<String, Optional<String>> afterCommit,
      long changes,
      long portals) {}

  private final SessionParameters parameters;
  private final Holdings holdings;
  private final Outbox out;

  /** The latest first. Empty outside a block. */
  private final Deque<Mark> marks = new ArrayDeque<>();

  private Map<String, Optional<String>> afterCommit = new HashMap<>();
  private long changes;
  private boolean failed;

  Transaction(SessionParameters parameters, Holdings holdings, Outbox out) {
    this.parameters = parameters;
    this.holdings = holdings;
    this.out = out;
  }

  boolean isOpen() {
    return !marks.isEmpty();
  }

  char status() {
    return failed ? 'E' : isOpen() ? 'T' : 'I';
  }

  void fail() {
    failed = isOpen();
  }

  void checkNotFailed() {
    if (failed) {
      throw ErrorCode.FAILED_TRANSACTION.error(
          "A statement in this transaction failed; send ROLLBACK before any other");
    }
  }

  void checkOpen(String command) {
    if (!isOpen()) {
      throw ErrorCode.NO_TRANSACTION.error(command + " can be used only after BEGIN");
    }
  }

  void checkNotOpen(String command) {
    if (isOpen()) {
      throw insideBlock(command);
    }
  }

  /** Whether the database may be changed now. A block takes no change that must not outlive it. */
  boolean allowsChange(boolean cannotBeLeftBehind) {
    return !isReadOnly() && !(cannotBeLeftBehind && isOpen());
  }

  /** The error for a change that is not allowed. */
  HaliteException refusal(String command) {
    return isReadOnly()
        ? ErrorCode.READ_ONLY.error("Cannot run " + command + " in a read-only transaction")
        : insideBlock(command);
  }

  private static HaliteException insideBlock(String command) {
    return ErrorCode.ACTIVE_TRANSACTION.error(
        command
            + " cannot run inside a transaction block, since ROLLBACK could not undo it;"
            + " turn autocommit on");
  }

  private boolean isReadOnly() {
    return parameters.ofTransaction(Parameter.READ_ONLY).equals("on");
  }

  void noteChange() {
    changes++;
  }

  void set(String name, @Nullable String value, boolean local) {
    String key = SessionParameters.key(name);
    boolean forBlock = local || Parameter.OF_BLOCK.contains(key);
    if (forBlock && !isOpen()) {
      out.warn("Outside a transaction, this SET has no effect");
      return;
    }
    if (Setting.find(key).filter(Setting::isDatabaseWide).isPresent()
        && !allowsChange(/* cannotBeLeftBehind= */ true)) {
      throw refusal("SET " + key);
    }
    Optional<String> before = Optional.ofNullable(parameters.snapshot().get(key));
    parameters.set(name, value);
    if (forBlock) {
      afterCommit.putIfAbsent(key, before);
    } else {
      afterCommit.remove(key);
    }
    if (key.endsWith(Parameter.ISOLATION)
        && value != null
        && !Names.fold(value).endsWith("committed")) {
      out.warn("Each statement reads the latest version of the database, as under READ COMMITTED");
    }
  }

  /** It outlasts a commit, as SET does, and leaves the block's own modes alone. */
  void resetAll() {
    parameters.resetAll();
    afterCommit.keySet().retainAll(Parameter.OF_BLOCK);
  }

  void begin() {
    if (isOpen()) {
      out.warn("A transaction is open already");
    } else {
      mark(null);
    }
  }

  private void mark(@Nullable String name) {
    marks.push(
        new Mark(
            name, parameters.snapshot(), Map.copyOf(afterCommit), changes, holdings.portalsMade()));
  }

  /** Gives the tag of what it did, since a block that has failed can only be rolled back. */
  String end(boolean commit) {
    boolean commits = commit && !failed;
    if (!isOpen()) {
      out.warn("No transaction is open");
    } else if (!commits) {
      goBack(marks.getLast());
    } else if (!afterCommit.isEmpty()) {
      Map<String, String> kept = parameters.snapshot();
      afterCommit.forEach((key, value) -> kept.compute(key, (same, local) -> value.orElse(null)));
      parameters.restore(kept);
    }
    marks.clear();
    afterCommit.clear();
    holdings.closePortals(portal -> !portal.isHeld);
    return commits ? "COMMIT" : "ROLLBACK";
  }

  private void goBack(Mark mark) {
    failed = false;
    parameters.restore(mark.parameters);
    afterCommit = new HashMap<>(mark.afterCommit);
    holdings.closePortals(portal -> portal.serial >= mark.portals);
    if (changes > mark.changes) {
      out.warn(
          "Each statement commits by itself, so the changes to the database were not rolled back");
    }
  }

  void savepoint(String name) {
    checkOpen("SAVEPOINT");
    // PostgreSQL's driver sets one of the same name before each statement, and never releases it.
    if (marks.size() > MOST_SAVEPOINTS && !dropOldest(name)) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "A transaction has at most " + MOST_SAVEPOINTS + " savepoints");
    }
    mark(name);
  }

  private boolean dropOldest(String name) {
    for (Iterator<Mark> all = marks.descendingIterator(); all.hasNext(); ) {
      if (name.equals(all.next().name)) {
        all.remove();
        return true;
      }
    }
    return false;
  }

  void release(String name) {
    unwindTo(name, "RELEASE");
    marks.pop();
  }

  void rollBackTo(String name) {
    unwindTo(name, "ROLLBACK TO");
    goBack(marks.element());
  }

  private void unwindTo(String name, String command) {
    checkOpen(command);
    if (marks.stream().noneMatch(mark -> name.equals(mark.name))) {
      throw ErrorCode.UNDEFINED_SAVEPOINT.error("There is no savepoint " + Names.quote(name));
    }
    while (!name.equals(marks.element().name)) {
      marks.pop();
    }
  }
}
