package dev.weir.server;

import dev.weir.service.dashboards.Chart;
import dev.weir.service.dashboards.Dashboard;
import dev.weir.service.dashboards.DateRange;
import dev.weir.service.request.JsonObject;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads dashboards and charts from the bodies of requests. */
final class DashboardBody {
    private DashboardBody() {}

    /** Reads a dashboard. It ignores the members that the server adds, so that a client can send a dashboard back as it was read. */
    static Dashboard dashboard(JsonObject body) {
        body.only("description", "zone", "range", "panels", "name", "revision", "author", "time");
        return new Dashboard(
                body.text("description"),
                zone(body),
                range(body),
                objects(body, "panels").stream().map(DashboardBody::panel).toList());
    }

    private static Dashboard.Panel panel(JsonObject body) {
        body.only("id", "title", "wide", "chart");
        return new Dashboard.Panel(body.text("id"), body.text("title"), body.flag("wide"), chart(body.object("chart")));
    }

    static Chart chart(JsonObject body) {
        body.only("kind", "dataset", "dateField", "sql", "x", "bucket", "series", "columns", "values", "top");
        return new Chart(
                choice(body, "kind", Chart.Kind.values()),
                body.text("dataset"),
                body.text("dateField"),
                body.text("sql"),
                body.text("x"),
                body.has("bucket") ? choice(body, "bucket", Chart.Bucket.values()) : Chart.Bucket.NONE,
                body.text("series"),
                body.list("columns"),
                objects(body, "values").stream().map(DashboardBody::value).toList(),
                number(body, "top", 0));
    }

    private static Chart.Value value(JsonObject body) {
        body.only("aggregate", "field", "decimals");
        return new Chart.Value(
                body.has("aggregate") ? choice(body, "aggregate", Chart.Aggregate.values()) : Chart.Aggregate.NONE,
                body.text("field"),
                number(body, "decimals", Chart.Value.EXACT));
    }

    static String range(JsonObject body) {
        return body.has("range") ? body.text("range") : DateRange.ALL;
    }

    static ZoneId zone(JsonObject body) {
        try {
            return ZoneId.of(body.has("zone") ? body.text("zone") : "UTC");
        } catch (DateTimeException e) {
            throw new HttpException(400, "\"zone\" must be a time zone, such as Europe/Paris.");
        }
    }

    private static <E extends Enum<E>> E choice(JsonObject body, String key, E[] choices) {
        return Stream.of(choices)
                .filter(choice -> Chart.nameOf(choice).equals(body.text(key)))
                .findFirst()
                .orElseThrow(() -> new HttpException(
                        400,
                        Stream.of(choices)
                                .map(Chart::nameOf)
                                .collect(Collectors.joining(", ", "\"" + key + "\" must be one of ", "."))));
    }

    private static long number(JsonObject body, String key, long fallback) {
        if (!body.has(key)) {
            return fallback;
        } else if (body.json().get(key) instanceof Long number && number >= 0) {
            return number;
        }
        throw new HttpException(400, "\"" + key + "\" must be a whole number, 0 or more.");
    }

    private static List<JsonObject> objects(JsonObject body, String key) {
        if (Objects.requireNonNullElse(body.json().get(key), List.of()) instanceof List<?> items
                && items.stream().allMatch(Map.class::isInstance)) {
            return items.stream().map(item -> new JsonObject((Map<?, ?>) item)).toList();
        }
        throw new HttpException(400, "\"" + key + "\" must be a list of objects.");
    }
}
