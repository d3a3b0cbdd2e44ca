package io.halite.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.halite.access.Access;
import io.halite.access.Grant;
import io.halite.access.PasswordVerifier;
import io.halite.access.Right;
import io.halite.access.Target;
import io.halite.access.User;
import io.halite.catalog.Catalog;
import io.halite.error.ErrorCode;
import io.halite.table.Names;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** A database's users, for the program that opened it to log them in. */
public final class Accounts {
  private final Catalog catalog;

  Accounts(Catalog catalog) {
    this.catalog = catalog;
  }

  public Optional<User> find(String name) {
    return catalog.current().access().user(name);
  }

  public User require(String name) {
    return find(name)
        .orElseThrow(
            () -> ErrorCode.INVALID_AUTHORIZATION.error("There is no user " + Names.quote(name)));
  }

  /** Empty for a wrong name and for a wrong password alike, after the same slow hash. */
  public Optional<User> authenticate(String name, String password) {
    Optional<User> user = find(name);
    PasswordVerifier verifier = user.map(User::password).orElseGet(PasswordVerifier::unmatchable);
    return verifier.matches(password) ? user : Optional.empty();
  }

  /**
   * What to check a SCRAM proof against. A name with no password gets one that nothing matches,
   * whose salt stays the same, as a real one does, and cannot be foreseen.
   */
  public PasswordVerifier verifier(String name) {
    Access access = catalog.current().access();
    String secret = "salt " + access.secret();
    byte[] digest =
        Hashing.hmacSha256(secret.getBytes(UTF_8)).hashString(Names.fold(name), UTF_8).asBytes();
    String salt =
        Base64.getEncoder().encodeToString(Arrays.copyOf(digest, PasswordVerifier.SALT_BYTES));
    PasswordVerifier none = PasswordVerifier.unmatchable();
    return access
        .user(name)
        .map(User::password)
        .orElse(new PasswordVerifier(none.iterations(), salt, none.storedKey(), none.serverKey()));
  }

  /** Whether the user is still there, with the same password. It is cheap. */
  public boolean isCurrent(User user) {
    return user.equals(find(user.name()).orElse(null));
  }

  boolean exists(User user) {
    return catalog.current().access().has(user);
  }

  boolean hasUsers() {
    return !catalog.current().access().users().isEmpty();
  }

  public boolean hasAdmin() {
    return catalog.current().access().hasAdmin();
  }

  /** Creates a user with ADMIN on the database, unless it has one; tells whether it did. */
  public boolean createFirstAdmin(String name, String password) {
    if (hasAdmin()) {
      return false;
    }
    User admin = User.create(name, PasswordVerifier.of(password));
    return catalog
        .commit(
            version ->
                version.access().hasAdmin()
                    ? version
                    : version.withAccess(withAdmin(version.access(), admin)))
        .access()
        .users()
        .containsValue(admin);
  }

  private static Access withAdmin(Access access, User admin) {
    if (access.hasGrantee(admin.name())) {
      throw ErrorCode.DUPLICATE_OBJECT.error(
          "The database has no admin, and the name "
              + Names.quote(admin.name())
              + " is taken; open its folder and run GRANT ADMIN ON DATABASE TO a user");
    }
    return access
        .withUser(admin)
        .withGrants(List.of(new Grant(admin.name(), Right.ADMIN, Target.DATABASE, null)));
  }
}
