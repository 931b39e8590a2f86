package dev.weir.service.dashboards;

/**
 * A viewer's request for a chart's rows.
 *
 * @param trusted whether the viewer is the administrator. Anyone else is held to the namespace's bounds, whoever made the chart
 */
public record ChartQuery(String namespace, String user, boolean trusted, Chart chart, DateRange range) {}
