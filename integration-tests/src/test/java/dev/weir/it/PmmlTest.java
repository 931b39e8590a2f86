package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.cli.Commands;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PmmlTest {
    private static final String FRAME = """
        <PMML xmlns="http://www.dmg.org/PMML-4_4" version="4.4"><Header/>
        <DataDictionary>
          <DataField name="x" optype="continuous" dataType="double"/>
          <DataField name="kind" optype="categorical" dataType="string"><Value value="a"/><Value value="b"/></DataField>
          <DataField name="y" optype="continuous" dataType="double"/>
          <DataField name="label" optype="categorical" dataType="string"><Value value="no"/><Value value="yes"/></DataField>
        </DataDictionary>%s</PMML>
        """;
    private static final String MINING =
            "<MiningSchema><MiningField name='x'/><MiningField name='kind'/><MiningField name='%s' usageType='target'/></MiningSchema>";
    private static final String TERMS =
            "<NumericPredictor name='x' coefficient='0.5' exponent='2'/><CategoricalPredictor name='kind' value='b' coefficient='-3'/>";
    static final String LINEAR = FRAME.formatted("<RegressionModel functionName='regression'>" + MINING.formatted("y")
            + "<RegressionTable intercept='1.5'>" + TERMS + "</RegressionTable></RegressionModel>");
    private static final String LOGISTIC =
            FRAME.formatted("<RegressionModel functionName='classification' normalizationMethod='logit'>"
                    + MINING.formatted("label") + "<RegressionTable targetCategory='yes' intercept='1.5'>" + TERMS
                    + "</RegressionTable><RegressionTable targetCategory='no' intercept='0'/></RegressionModel>");
    private static final String TREE =
            FRAME.formatted("<TreeModel functionName='classification'>" + MINING.formatted("label") + """
        <Node><True/>
          <Node score='no'><SimplePredicate field='x' operator='lessOrEqual' value='0.25'/></Node>
          <Node><SimplePredicate field='x' operator='greaterThan' value='0.25'/>
            <Node score='yes'><SimplePredicate field='kind' operator='equal' value='a'/></Node>
            <Node score='no'><SimplePredicate field='x' operator='lessThan' value='1.5'/></Node>
          </Node>
        </Node></TreeModel>""");

    @TempDir
    Path folder;

    private Workspace workspace;

    @BeforeEach
    void writeTheInput() throws IOException {
        workspace = Commands.workspace(folder);
        workspace.write(
                "in.csv",
                IntStream.range(-8, 8)
                        .mapToObj(n -> n / 4.0 + ",a\n" + n / 4.0 + ",b\n")
                        .collect(Collectors.joining("", "size,kind\n", "")));
    }

    private static String pipeline(String outputs) {
        return "errors: {type: write-file, path: ~/bad.jsonl}\nstages: [{type: read-file, path: ~/in.csv}, {type: pmml, model: ~/m.pmml, inputs: {x: size}, outputs: {score: "
                + outputs + "}}, {type: write-file, path: ~/out.jsonl}]";
    }

    private List<JsonNode> score(String model, String output) throws IOException {
        workspace.write("m.pmml", model);
        workspace.run(pipeline(output));
        return workspace.records("out.jsonl");
    }

    private static double sum(JsonNode record) {
        return 1.5
                + 0.5 * Math.pow(record.get("size").asDouble(), 2)
                - (record.get("kind").asText().equals("b") ? 3 : 0);
    }

    @Test
    void aRegressionGivesItsSum() throws IOException {
        assertThat(score(LINEAR, "predicted_y"))
                .hasSize(32)
                .allSatisfy(record -> assertThat(record.get("score").asDouble()).isEqualTo(sum(record)));
    }

    @Test
    void aLogisticRegressionGivesItsProbability() throws IOException {
        assertThat(score(LOGISTIC, "probability_yes"))
                .hasSize(32)
                .allSatisfy(record -> assertThat(record.get("score").asDouble())
                        .isCloseTo(1 / (1 + Math.exp(-sum(record))), org.assertj.core.data.Offset.offset(1e-12)));
    }

    @Test
    void aTreeGivesItsLeafAndRejectsARecordThatReachesNone() throws IOException {
        assertThat(score(TREE, "predicted_label"))
                .hasSize(30)
                .allSatisfy(record -> assertThat(record.get("score").asText())
                        .isEqualTo(
                                record.get("size").asDouble() > 0.25
                                                && record.get("kind").asText().equals("a")
                                        ? "yes"
                                        : "no"));
        assertThat(workspace.lines("bad.jsonl")).hasSize(2).allMatch(reject -> reject.contains("no result"));
    }

    @Test
    void aMissingValueGivesNoScoreAndAnInvalidOneIsRejected() throws IOException {
        workspace.write("in.csv", "size,kind\n,a\n1,c\nbig,a\n");
        assertThat(score(LINEAR, "predicted_y"))
                .singleElement()
                .matches(record -> record.get("score").isNull());
        assertThat(workspace.records("bad.jsonl"))
                .extracting(reject -> reject.get("code").asText())
                .containsExactly("pmml", "cast");
    }

    @Test
    void aFileThatIsNoModelAndAnOutputThatItLacksAreRefused() throws IOException {
        for (String text : List.of("size,kind", "<PMML/>", "<!DOCTYPE PMML [<!ENTITY e SYSTEM 'in.csv'>]>" + LINEAR)) {
            workspace.write("m.pmml", text);
            assertThat(workspace.refusal(2, pipeline("predicted_y"))).contains("as PMML");
        }
        workspace.write("m.pmml", LINEAR);
        assertThat(workspace.refusal(2, pipeline("predicted_z"))).contains("Did you mean \"predicted_y\"?");
    }

    @ParameterizedTest
    @CsvSource({
        "integer, 7, 7",
        "double, 7.5, 7.5",
        "float, 0.1, 0.1",
        "float, 0.7, 0.699999988079071",
        "float, 0.50000001, 0.5",
        "boolean, false, false",
        "string, a, a"
    })
    void aValueOfEachTypeIsItselfAndANullIsMissing(String type, String written, String meant) throws IOException {
        workspace.write("in.csv", "size,kind\n" + written + ",a\n,a\n");
        String model = FRAME.replaceFirst(
                        "continuous\" dataType=\"double",
                        (type.matches("boolean|string") ? "categorical" : "continuous") + "\" dataType=\"" + type)
                .formatted(
                        "<TreeModel functionName='classification'>" + MINING.formatted("label") + """
   <Node><True/>
     <Node score='no'><SimplePredicate field='x' operator='isMissing'/></Node>
     <Node score='yes'><SimplePredicate field='x' operator='equal' value='%s'/></Node>
   </Node></TreeModel>""".formatted(meant));
        assertThat(score(model, "predicted_label"))
                .extracting(record -> record.get("score").asText())
                .containsExactly("yes", "no");
    }

    /** Both of the first two inputs round to the float 0.7, from either side, and the others to its neighbours. */
    @ParameterizedTest
    @CsvSource({
        "lessOrEqual, yes yes yes no",
        "greaterThan, no no no yes",
        "lessThan, no no yes no",
        "greaterOrEqual, yes yes no yes"
    })
    void aDerivedFloatIsComparedAsAFloat(String operator, String expected) throws IOException {
        workspace.write("in.csv", "size,kind\n0.70000001,a\n0.69999997,a\n0.69999995,a\n0.70000002,a\n");
        String model = FRAME.formatted(
                "<TreeModel functionName='classification'>" + MINING.formatted("label") + """
   <LocalTransformations>
     <DerivedField name='float(x)' optype='continuous' dataType='float'><FieldRef field='x'/></DerivedField>
   </LocalTransformations>
   <Node><True/>
     <Node score='yes'><SimplePredicate field='float(x)' operator='%s' value='0.7'/></Node>
     <Node score='no'><True/></Node>
   </Node></TreeModel>""".formatted(operator));
        assertThat(score(model, "predicted_label"))
                .extracting(record -> record.get("score").asText())
                .containsExactly(expected.split(" "));
    }
}
