package io.halite.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.access.User;
import io.halite.server.core.ServerCore;
import io.halite.server.core.ServerLimits;
import io.halite.server.core.ServerSettings;
import io.halite.server.http.BrowserLogins.Secrets;
import io.halite.session.Session;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BrowserLoginsTest {
  @Test
  void aLoginEndsWhenIdleWhenOldOrWhenItsUserHasTooMany(@TempDir Path folder) {
    Session root = Session.open(folder, Map.of());
    try (ServerCore core = new ServerCore(root, ServerSettings.onLoopback(List.of()))) {
      core.accounts().createFirstAdmin("ann", "secret");
      User ann = core.accounts().require("ann");
      AtomicLong clock = new AtomicLong();
      BrowserLogins logins = new BrowserLogins(core, clock::get);
      Duration idle = ServerLimits.DEFAULTS.idleTime();

      Secrets silent = logins.open(ann);
      clock.addAndGet(idle.toNanos() + 1);
      assertThat(logins.use(silent)).isNull();

      Secrets busy = logins.open(ann);
      for (long i = 0; i < BrowserLogins.LONGEST.dividedBy(idle); i++) {
        clock.addAndGet(idle.toNanos());
        assertThat(logins.use(busy)).isEqualTo(ann);
      }
      clock.incrementAndGet();
      assertThat(logins.use(busy)).isNull();

      Secrets used = logins.open(ann);
      Secrets unused = logins.open(ann);
      logins.use(used);
      for (int i = 1; i < BrowserLogins.MOST_PER_USER; i++) {
        logins.open(ann);
      }
      assertThat(logins.use(unused)).isNull();
      assertThat(logins.use(used)).isEqualTo(ann);
    }
  }
}
