package dev.weir.service.editing;

import dev.weir.api.io.Connector;
import dev.weir.api.io.Connects;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Stage;
import dev.weir.etl.config.PropertySpec;
import dev.weir.etl.plugins.Plugins;
import dev.weir.expressions.bind.AggregateNames;
import dev.weir.expressions.function.PluginCall;
import dev.weir.expressions.function.ScalarFunction;
import dev.weir.metadata.entity.Document;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The stage types and the functions, from their own declarations, for forms and completion. */
public final class Vocabulary {
    private Vocabulary() {}

    public static Document of(Plugins plugins) {
        return new Document()
                .with(
                        "stages",
                        plugins.all().values().stream()
                                .map(Vocabulary::describe)
                                .toList())
                .with(
                        "functions",
                        Stream.concat(
                                        ScalarFunction.all().entrySet().stream()
                                                .map(each -> describe(
                                                        each.getKey(),
                                                        each.getValue()
                                                                .signature()
                                                                .parameters(),
                                                        each.getValue()
                                                                .signature()
                                                                .doc())),
                                        plugins.functions().stream()
                                                .map(each -> describe(
                                                        each.name(), PluginCall.parametersOf(each), each.doc())))
                                .toList())
                .with("aggregates", AggregateNames.all());
    }

    private static Map<String, Object> describe(String function, String parameters, String doc) {
        return new Document()
                .with("name", function)
                .with("parameters", parameters)
                .with("doc", doc)
                .members();
    }

    private static Map<String, Object> describe(Plugin<?> plugin) {
        Stage stage = Plugins.describe(plugin);
        Document json = new Document()
                .with("type", stage.type())
                .with("doc", stage.doc())
                .with("example", stage.example())
                .with("inputs", stage.inputs().name().toLowerCase(Locale.ROOT))
                .with("connector", plugin instanceof Connector)
                .with("role", StageRules.roleOf(plugin))
                .with("passesOtherFields", StageRules.passesOtherFields(stage.type()))
                .with(
                        "properties",
                        PropertySpec.of(plugin.configuration()).stream()
                                .map(property -> describe(stage.type(), property))
                                .toList());
        if (plugin instanceof Connects connects) {
            json.with(
                    "connection",
                    PropertySpec.of(connects.connectionType().properties()).stream()
                            .map(PropertySpec::name)
                            .toList());
        }
        return json.members();
    }

    private static Map<String, Object> describe(String type, PropertySpec property) {
        return new Document()
                .with("name", property.name())
                .with("doc", property.annotation().value())
                .with("shape", property.shape())
                .with("kind", property.kind())
                .with("choices", property.choices())
                .with("required", property.isRequired())
                .with("default", property.annotation().fallback())
                .with("mayBeList", property.annotation().mayBeList())
                .with("secret", property.annotation().secret())
                .with("separateEntries", StageRules.hasSeparateEntries(type, property.name()))
                .with("query", StageRules.isQuery(type, property.name()))
                .with(
                        "namesInputs",
                        StageRules.inputNames(type)
                                .filter(property.name()::equals)
                                .isPresent())
                .with("askedFor", StageRules.isAskedFor(type, property.name()))
                .members();
    }
}
