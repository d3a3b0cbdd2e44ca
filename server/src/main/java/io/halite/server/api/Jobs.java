package io.halite.server.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Longs;
import io.halite.engine.expr.TextForms;
import io.halite.error.ErrorCode;
import io.halite.server.core.ServerCore;
import io.halite.server.http.Exchange;
import io.halite.server.http.Refusal;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Map;

/** {@code /api/jobs}, and the builds that start them. */
record Jobs(ServerCore core) {
  void build(Exchange exchange) throws IOException {
    Fields request = new Fields(exchange.json()).only("from", "to", "force");
    StringBuilder clauses = new StringBuilder();
    for (String bound : List.of("from", "to")) {
      String time = request.text(bound);
      if (time != null) {
        clauses.append(' ').append(bound).append(' ').append(TextForms.literal(time));
      }
    }
    clauses.append(request.flag("force") ? " FORCE ASYNC" : " ASYNC");
    try (Caller caller = new Caller(core, exchange)) {
      String model = Models.quotedName(caller, exchange.variable(0));
      accepted(exchange, caller.objects("BUILD MODEL " + model + clauses).path(0));
    }
  }

  void list(Exchange exchange) throws IOException {
    try (Caller caller = new Caller(core, exchange)) {
      exchange.reply(Map.of("jobs", caller.objects("SELECT * FROM sys.jobs ORDER BY job_id DESC")));
    }
  }

  void show(Exchange exchange) throws IOException {
    try (Caller caller = new Caller(core, exchange)) {
      JsonNode job = find(caller, exchange);
      String steps = "SELECT * FROM sys.job_steps WHERE job_id = ? ORDER BY step_number";
      exchange.reply(Map.of("job", job, "steps", caller.objects(steps, id(job))));
    }
  }

  void cancel(Exchange exchange) throws IOException {
    try (Caller caller = new Caller(core, exchange)) {
      String sql = "CANCEL JOB " + id(find(caller, exchange));
      exchange.reply(Map.of("job", caller.objects(sql).path(0)));
    }
  }

  void retry(Exchange exchange) throws IOException {
    try (Caller caller = new Caller(core, exchange)) {
      accepted(
          exchange, caller.objects("RETRY JOB " + id(find(caller, exchange)) + " ASYNC").path(0));
    }
  }

  private static void accepted(Exchange exchange, JsonNode job) throws IOException {
    exchange.status(HttpURLConnection.HTTP_ACCEPTED);
    exchange.header("Location", "/api/jobs/" + id(job));
    exchange.reply(Map.of("job", job));
  }

  private static long id(JsonNode job) {
    return job.path("job_id").asLong();
  }

  private static JsonNode find(Caller caller, Exchange exchange) {
    Long id = Longs.tryParse(exchange.variable(0));
    JsonNode job =
        id == null ? null : caller.objects("SELECT * FROM sys.jobs WHERE job_id = ?", id).get(0);
    if (job == null) {
      throw new Refusal(
          HttpURLConnection.HTTP_NOT_FOUND,
          ErrorCode.UNDEFINED_OBJECT.error("There is no job " + exchange.variable(0)));
    }
    return job;
  }
}
