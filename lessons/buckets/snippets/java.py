"""The buckets as code for DJL."""

from textwrap import fill

from looplab.lessons.buckets.controls import MAX_TOKENS, RULE
from looplab.lessons.buckets.model.bucket_plan import BucketPlan, released_buckets
from looplab.lessons.kit.declare.lesson import Snippet
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import NUM_BUCKETS
from looplab.lessons.kit.text import percent

_IMPORTS = (
    "ai.djl.basicdataset.nlp.TextDataset",
    "ai.djl.basicdataset.utils.TextData",
    "ai.djl.modality.nlp.preprocess.SimpleTokenizer",
    "ai.djl.modality.nlp.embedding.EmbeddingException",
    "ai.djl.ndarray.*",
    "ai.djl.ndarray.types.*",
    "ai.djl.training.dataset.Record",
    "ai.djl.training.dataset.Sampler",
    "ai.djl.translate.PaddingStackBatchifier",
    "ai.djl.util.Progress",
    "java.util.*",
)
_DATASET = (
    "The sampler needs a `TextDataset`, so the code makes one from your `texts` (a `List<String>`) and "
    "`labels` (an `int[]`)."
)


def java(settings: Settings, plan: BucketPlan) -> Snippet:
    imports, processors, notes = list(_IMPORTS), "new SimpleTokenizer()", [_DATASET]
    if plan.cap:
        imports.append("ai.djl.modality.nlp.preprocess.TextTruncator")
        processors += f", new TextTruncator({plan.cap})"
    if settings[RULE] == "equal_widths":
        imports.append("ai.djl.basicdataset.utils.FixedBucketSampler")
        arguments = f"{plan.batch_size}, {settings[NUM_BUCKETS]}, {str(plan.shuffle).lower()}"
        sampler = f"Sampler sampler = new FixedBucketSampler({arguments});"
        if warning := _released_fault(plan, settings[NUM_BUCKETS]):
            notes.insert(
                0, f"**{warning}** Choose another rule for the edges to get a sampler without that fault."
            )
    else:
        imports.append("ai.djl.training.dataset.RandomAccessDataset")
        sampler = _own_sampler(plan)
        notes.insert(0, "`FixedBucketSampler` can't take edges, so this is a sampler of its own.")
    if settings[MAX_TOKENS]:
        notes.append("This sampler has no token budget, so it uses the batch size.")
    if plan.unit != "word":
        notes.append(f"`SimpleTokenizer` splits at spaces. The page counts {plan.unit}s, so replace it.")
    code = (
        "".join(f"import {name};\n" for name in sorted(imports))
        + f"""
{sampler}

class Options extends TextDataset.Builder<Options> {{
    @Override
    protected Options self() {{
        return this;
    }}
}}
Options options = new Options()
        .setSampling(sampler)
        // Pad array 0 along axis 0 to the batch's longest text, and add the true lengths.
        .optDataBatchifier(PaddingStackBatchifier.builder()
                .addPad(0, 0, manager -> manager.zeros(new Shape(1), DataType.INT64))
                .optIncludeValidLengths(true)
                .build())
        .setSourceConfiguration(new TextData.Configuration()
                .setTextProcessors(List.of({processors})));

TextDataset dataset = new TextDataset(options) {{
    @Override
    public void prepare(Progress progress) throws EmbeddingException {{
        if (!prepared) {{
            preprocess(texts, true);
            prepared = true;
        }}
    }}

    @Override
    public Record get(NDManager manager, long index) {{
        NDList words = new NDList(sourceTextData.getEmbedding(manager, index));
        return new Record(words, new NDList(manager.create(labels[(int) index])));
    }}

    @Override
    protected long availableSize() {{
        return texts.size();
    }}
}};
dataset.prepare();"""
    )
    return Snippet("DJL", code, notes)


def _released_fault(plan: BucketPlan, count: int) -> str:
    """What DJL would do otherwise than the page, which follows its documented rule."""
    same, ends = released_buckets(plan.histogram, count)
    if same:
        return ""
    opening = "Equal widths are DJL's documented rule. As released, DJL"
    if ends is None:
        return f"{opening} may make other buckets here."
    return f"{opening} makes other buckets here, with {percent(plan.costs_of(ends).padding[0])} padding."


def _own_sampler(plan: BucketPlan) -> str:
    edges = fill(", ".join(map(str, plan.edges.tolist())), 70).replace("\n", "\n" + " " * 12)
    mix = "\n            Collections.shuffle(bucket);" if plan.shuffle else ""
    mix_batches = "\n        Collections.shuffle(batches);" if plan.shuffle else ""
    return f"""Sampler sampler = new Sampler() {{
    private final int[] edges = {{{edges}}};

    @Override
    public int getBatchSize() {{
        return {plan.batch_size};
    }}

    @Override
    public Iterator<List<Long>> sample(RandomAccessDataset data) {{
        Map<Integer, List<Long>> buckets = new TreeMap<>();
        for (TextDataset.Sample text : ((TextDataset) data).getSamples()) {{
            int found = Arrays.binarySearch(edges, text.getSentenceLength());
            int number = found >= 0 ? found : -found - 1;
            buckets.computeIfAbsent(number, key -> new ArrayList<>()).add(text.getIndex());
        }}
        List<List<Long>> batches = new ArrayList<>();
        for (List<Long> bucket : buckets.values()) {{{mix}
            for (int i = 0; i < bucket.size(); i += getBatchSize()) {{
                batches.add(bucket.subList(i, Math.min(i + getBatchSize(), bucket.size())));
            }}
        }}{mix_batches}
        return batches.iterator();
    }}
}};"""
