package io.halite.server.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.hash.HashCode;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.Uninterruptibles;
import io.halite.access.User;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.session.Accounts;
import io.halite.table.Names;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Checks logins. The attempts at one name from one address go one at a time, and each failure holds
 * that line up for longer. Other names, other addresses and connections that are already in are not
 * held up, so guessing locks nobody else out. An unknown name is treated as any other.
 */
public final class LoginGate {
  private static final Duration REMEMBERED = Duration.ofMinutes(10);
  private static final int MOST_ENTRIES = 20_000;
  private static final long FIRST_DELAY_MILLIS = 100;
  private static final int MOST_DOUBLINGS = 5;
  private static final int MOST_WAITING_AFTER_FAILURE = 4;
  private static final int MOST_WAITING_PER_ADDRESS = 128;

  private static final class Line {
    final ReentrantLock turn = new ReentrantLock(true);
    volatile int failures;
  }

  /** One hash at a time, so that an address takes one core at most. */
  private record Origin(Semaphore waiting, ReentrantLock hashing) {}

  private final Accounts accounts;
  private final Metrics metrics;
  private final HashFunction keyed;
  private final Cache<HashCode, User> verified = cache().expireAfterWrite(REMEMBERED).build();
  private final Cache<HashCode, Line> lines = cache().expireAfterAccess(REMEMBERED).build();
  private final Cache<InetAddress, Origin> origins = cache().expireAfterAccess(REMEMBERED).build();

  LoginGate(Accounts accounts, Metrics metrics) {
    this.accounts = accounts;
    this.metrics = metrics;
    byte[] key = new byte[32];
    new SecureRandom().nextBytes(key);
    keyed = Hashing.hmacSha256(key);
  }

  private static Caffeine<Object, Object> cache() {
    return Caffeine.newBuilder().maximumSize(MOST_ENTRIES).executor(Runnable::run);
  }

  /**
   * For a protocol that sends the password with every request. The caller closes the connection
   * after a failure.
   */
  public User logIn(String name, String password, InetSocketAddress peer) {
    // Only a connection that has shown this password skips the line. If any could, the speed of
    // the reply would tell a guesser what the delay is there to hold back.
    String address = peer.getAddress().getHostAddress();
    HashCode onConnection = digest(name, password, address + " " + peer.getPort());
    Optional<User> known = recall(onConnection);
    if (known.isPresent()) {
      return known.get();
    }
    User user = attempt(name, peer.getAddress(), () -> verify(name, password, peer.getAddress()));
    verified.put(onConnection, user);
    return user;
  }

  private Optional<User> verify(String name, String password, InetAddress address) {
    HashCode credential = digest(name, password);
    Optional<User> user = recall(credential);
    if (user.isEmpty()) {
      ReentrantLock hashing = origin(address).hashing();
      hashing.lock();
      try {
        user = accounts.authenticate(name, password);
      } finally {
        hashing.unlock();
      }
      user.ifPresent(found -> verified.put(credential, found));
    }
    return user;
  }

  private Optional<User> recall(HashCode credential) {
    return Optional.ofNullable(verified.getIfPresent(credential)).filter(accounts::isCurrent);
  }

  /**
   * Checks a proof, such as SCRAM's, in its turn.
   *
   * @param proof gives the user, or nothing if it is wrong; it must not wait for the client
   */
  public User attempt(String name, InetAddress address, Supplier<Optional<User>> proof) {
    Line line = lines.get(digest(Names.fold(name), address.getHostAddress()), key -> new Line());
    Semaphore waiting = origin(address).waiting();
    if ((line.failures > 0 && line.turn.getQueueLength() >= MOST_WAITING_AFTER_FAILURE)
        || !waiting.tryAcquire()) {
      throw ErrorCode.SERVER_BUSY.error("Too many logins are waiting; try again shortly");
    }
    line.turn.lock();
    try {
      Optional<User> user = proof.get();
      if (user.isEmpty()) {
        throw fail(line);
      }
      line.failures = 0;
      return user.get();
    } finally {
      line.turn.unlock();
      waiting.release();
    }
  }

  private HaliteException fail(Line line) {
    metrics.loginFailed();
    int earlier = Math.min(line.failures, MOST_DOUBLINGS);
    line.failures = earlier + 1;
    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(FIRST_DELAY_MILLIS << earlier));
    return ErrorCode.INVALID_PASSWORD.error("The user name or the password is wrong");
  }

  private Origin origin(InetAddress address) {
    return origins.get(
        address,
        key -> new Origin(new Semaphore(MOST_WAITING_PER_ADDRESS), new ReentrantLock(true)));
  }

  private HashCode digest(String... parts) {
    Hasher hasher = keyed.newHasher();
    for (String part : parts) {
      hasher.putInt(part.length()).putString(part, UTF_8);
    }
    return hasher.hash();
  }
}
