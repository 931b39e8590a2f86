package dev.weir.service.dashboards;

import dev.weir.api.UserException;
import dev.weir.metadata.entity.Document;
import dev.weir.values.Names;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;

/**
 * A page of charts.
 *
 * @param zone where its days begin and end, so that everyone who opens it sees the same numbers
 * @param range the {@link DateRange} that it opens with
 */
public record Dashboard(String description, ZoneId zone, String range, List<Panel> panels) {
    private static final int MAX_PANELS = 30;
    private static final int MAX_DESCRIPTION = 2000;

    /**
     * A chart in its place on the page.
     *
     * @param id stays the same when the chart is edited or moved
     * @param wide whether it takes a whole row of the page
     */
    public record Panel(String id, String title, boolean wide, Chart chart) {
        public Panel {
            if (!Names.isValid(id) || !Names.isValid(title)) {
                throw new UserException("A panel needs an id and a title, each of " + Names.RULE + ".");
            }
        }

        private Document toDocument() {
            return new Document()
                    .with("id", id)
                    .with("title", title)
                    .with("wide", wide)
                    .with("chart", chart.toDocument().members());
        }

        private static Panel of(Document document) {
            return new Panel(
                    document.text("id"),
                    document.text("title"),
                    document.flag("wide"),
                    Chart.of(new Document(document.get("chart"))));
        }
    }

    /** @throws UserException if the dashboard exceeds a limit, its range is invalid, or two panels have the same id */
    public Dashboard {
        DateRange.parse(range, zone, Instant.now());
        if (description.length() > MAX_DESCRIPTION) {
            throw new UserException("A dashboard's description has at most " + MAX_DESCRIPTION + " characters.");
        } else if (panels.size() > MAX_PANELS) {
            throw new UserException("A dashboard has at most " + MAX_PANELS + " charts.");
        } else if (panels.stream().map(Panel::id).distinct().count() < panels.size()) {
            throw new UserException("Two panels have the same id.");
        }
    }

    Document toDocument() {
        return new Document()
                .with("description", description)
                .with("zone", zone.getId())
                .with("range", range)
                .with(
                        "panels",
                        panels.stream()
                                .map(panel -> panel.toDocument().members())
                                .toList());
    }

    static Dashboard of(Document document) {
        return new Dashboard(
                document.text("description"),
                ZoneId.of(document.text("zone")),
                document.text("range"),
                document.documents("panels").stream().map(Panel::of).toList());
    }
}
