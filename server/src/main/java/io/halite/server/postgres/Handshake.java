package io.halite.server.postgres;

import io.halite.access.PasswordVerifier;
import io.halite.access.User;
import io.halite.error.ErrorCode;
import io.halite.server.core.ServerCore;
import java.io.IOException;
import java.net.Socket;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/** A connection up to its login: encryption, the start-up message and SCRAM. */
final class Handshake {
  private static final int MOST_BYTES = 10_000;
  private static final int MAJOR_VERSION = 3;
  private static final int CANCEL_REQUEST = 80_877_102;
  private static final int TLS_REQUEST = 80_877_103;
  private static final int GSS_REQUEST = 80_877_104;
  private static final int SASL = 10;
  private static final int SASL_CONTINUE = 11;
  private static final int SASL_FINAL = 12;

  /** What a client came for. */
  sealed interface Outcome {}

  record Cancel(int processId, int secret) implements Outcome {}

  record Login(User user, Map<String, String> parameters) implements Outcome {}

  private final ServerCore core;
  private Socket socket;

  /** With no buffer, so that nothing sent in the clear can pass for what came through TLS. */
  private Inbox inbox;

  private Outbox outbox;

  Handshake(ServerCore core, Socket socket) throws IOException {
    this.core = core;
    this.socket = socket;
    inbox = new Inbox(socket.getInputStream());
    outbox = new Outbox(socket.getOutputStream());
  }

  /** The encrypted one, once the client has asked for that. */
  Socket socket() {
    return socket;
  }

  Outbox outbox() {
    return outbox;
  }

  Outcome run() throws IOException {
    SSLContext tls = core.settings().listening().tls();
    Set<Integer> asked = new HashSet<>();
    while (true) {
      Message message = inbox.body(inbox.length(), MOST_BYTES);
      int code = message.int32();
      if (code == CANCEL_REQUEST) {
        return new Cancel(message.int32(), message.int32());
      }
      if ((code != TLS_REQUEST && code != GSS_REQUEST) || !asked.add(code)) {
        if (tls != null && !(socket instanceof SSLSocket)) {
          throw ErrorCode.INVALID_AUTHORIZATION.error(
              "The server requires TLS; connect with sslmode=require or verify-full");
        }
        return start(code, message);
      }
      socket.getOutputStream().write(code == TLS_REQUEST && tls != null ? 'S' : 'N');
      if (code == TLS_REQUEST && tls != null) {
        socket = tls.getSocketFactory().createSocket(socket, null, true);
        inbox = new Inbox(socket.getInputStream());
        outbox = new Outbox(socket.getOutputStream());
      }
    }
  }

  private Login start(int version, Message message) throws IOException {
    if (version >>> Short.SIZE != MAJOR_VERSION) {
      throw ErrorCode.NOT_SUPPORTED.error("The server speaks version 3.0 of PostgreSQL's protocol");
    }
    Map<String, String> parameters = new LinkedHashMap<>();
    List<String> extensions = new ArrayList<>();
    for (String name = message.text(); !name.isEmpty(); name = message.text()) {
      String value = message.text();
      if (name.startsWith("_pq_.")) {
        extensions.add(name);
      } else {
        parameters.put(name, value);
      }
    }
    message.end();
    if ((short) version != 0 || !extensions.isEmpty()) {
      outbox.begin('v').int32(MAJOR_VERSION << Short.SIZE).int32(extensions.size());
      extensions.forEach(outbox::text);
      outbox.end();
    }
    String name = parameters.remove("user");
    if (name == null || name.isEmpty()) {
      throw ErrorCode.INVALID_AUTHORIZATION.error("A user name and password are needed");
    }
    // There is one database, and clients that are given no name for it send the user's.
    parameters.remove("database");
    return new Login(authenticate(name), parameters);
  }

  private User authenticate(String name) throws IOException {
    byte[] certificateHash =
        socket instanceof SSLSocket secure
            ? Scram.hash((X509Certificate) secure.getSession().getLocalCertificates()[0])
            : null;
    outbox.begin('R').int32(SASL);
    if (certificateHash != null) {
      outbox.text(Scram.BOUND_MECHANISM);
    }
    outbox.text(Scram.MECHANISM).int8(0).end();

    Message first = answer();
    String mechanism = first.text();
    byte[] opening = Objects.requireNonNullElse(first.value(), new byte[0]);
    PasswordVerifier verifier = core.accounts().verifier(name);
    Scram scram = new Scram(verifier, mechanism, Message.utf8(opening), certificateHash);
    outbox.begin('R').int32(SASL_CONTINUE).raw(scram.challenge()).end();

    Optional<String> proof = scram.check(Message.utf8(answer().rest()));
    User user =
        core.logins()
            .attempt(
                name,
                socket.getInetAddress(),
                () ->
                    core.accounts()
                        .find(name)
                        .filter(found -> proof.isPresent() && verifier.equals(found.password())));
    outbox.begin('R').int32(SASL_FINAL).raw(proof.orElseThrow()).end();
    outbox.begin('R').int32(0).end();
    return user;
  }

  private Message answer() throws IOException {
    outbox.flush();
    if (inbox.type() != 'p') {
      throw Message.violation("The client must log in first");
    }
    return inbox.body(inbox.length(), MOST_BYTES);
  }
}
