#include "core/onnx/runtime_operators.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace opscope {
namespace {

constexpr std::string_view microsoft = "com.microsoft";

// The names are those of ONNX Runtime 1.26.
constexpr auto operatorsOfRuntime = std::to_array<RuntimeOperator>({
    {microsoft, "Attention", "input weights bias? mask_index? past? attention_bias? past_sequence_length?",
     "output present?",
     "do_rotary mask_filter_value num_heads past_present_share_buffer qkv_hidden_sizes rotary_embedding_dim "
     "scale unidirectional",
     "Projects queries, keys and values from one input with one weight, and attends with several heads."},
    {microsoft, "BiasAdd", "X bias skip", "Y", "", "Adds a bias and a residual input."},
    {microsoft, "BiasDropout", "data bias residual? ratio? training_mode?", "output mask?", "seed",
     "Adds a bias, applies dropout, and adds a residual input."},
    {microsoft, "BiasGelu", "A B", "C", "", "Adds a bias and applies GELU."},
    {microsoft, "BiasSoftmax", "data bias", "output", "axis is_inner_broadcast",
     "Adds a bias and applies softmax."},
    {microsoft, "BiasSplitGelu", "X bias", "Y", "",
     "Adds a bias, halves the last axis, and multiplies one half by the GELU of the other."},
    {microsoft, "CDist", "A B", "C", "metric",
     "The distance between each row of one matrix and each row of another."},
    {microsoft, "CropAndResize", "X rois batch_indices crop_size", "Y", "extrapolation_value mode",
     "Cuts regions out of images and resizes them to one size."},
    {microsoft, "DequantizeLinear", "x x_scale x_zero_point?", "y", "axis",
     "Turns quantized integers into floats of the scale's type."},
    {microsoft, "DynamicQuantizeLSTM",
     "X W R B? sequence_lens? initial_h? initial_c? P? W_scale W_zero_point R_scale R_zero_point",
     "Y? Y_h? Y_c?", "activation_alpha activation_beta activations clip direction hidden_size input_forget",
     "An LSTM with quantized weights, which quantizes its input as it runs."},
    {microsoft, "DynamicQuantizeMatMul", "A B b_scale b_zero_point? bias?", "Y", "",
     "Quantizes its float input as it runs, and multiplies it by a quantized matrix."},
    {microsoft, "EmbedLayerNormalization",
     "input_ids segment_ids? word_embedding position_embedding segment_embedding? gamma beta mask? "
     "position_ids?",
     "output mask_index? embedding_sum?", "epsilon mask_index_type",
     "Adds the embeddings of words, positions and segments, and normalizes the sum."},
    {microsoft, "ExpandDims", "X axis", "Y", "", "Inserts an axis of size 1."},
    {microsoft, "FastGelu", "X bias?", "Y", "", "GELU by its tanh approximation, after an optional bias."},
    {microsoft, "FusedConv", "X W B? Z?", "Y",
     "activation activation_params auto_pad dilations group kernel_shape pads strides",
     "A convolution, an optional residual input, and an activation."},
    {microsoft, "FusedGemm", "A B C?", "Y",
     "activation activation_alpha activation_beta activation_gamma alpha beta transA transB",
     "A Gemm followed by an activation."},
    {microsoft, "FusedMatMul", "A B", "Y", "alpha transA transB transBatchA transBatchB",
     "A scaled matrix product whose factors may be transposed."},
    {microsoft, "FusedMatMulActivation", "A B", "Y",
     "activation activation_alpha activation_axis activation_beta activation_gamma alpha transA transB "
     "transBatchA transBatchB",
     "A FusedMatMul followed by an activation."},
    {microsoft, "GatedRelativePositionBias", "query_layer query_bias rel_pos weight bias eco_a token_offset?",
     "output", "num_heads", "Scales a relative position bias by gates that are computed from the queries."},
    {microsoft, "GatherBlockQuantized", "data indices scales zero_points?", "output",
     "bits block_size gather_axis quantize_axis",
     "Gathers from a table that is quantized in blocks, and dequantizes what it takes."},
    {microsoft, "GatherND", "data indices", "output", "", "Gathers slices by their coordinates."},
    {microsoft, "Gelu", "X", "Y", "", "GELU by the error function."},
    {microsoft, "GemmFastGelu", "X W bias?", "Y", "", "A matrix product, an optional bias, and FastGelu."},
    {microsoft, "GridSample", "X Grid", "Y", "align_corners mode padding_mode",
     "Samples an image at the positions of a grid."},
    {microsoft, "GroupNorm", "X gamma beta", "Y", "activation channels_last epsilon groups",
     "Normalizes groups of channels, with an optional SiLU."},
    {microsoft, "GroupQueryAttention",
     "query key? value? past_key? past_value? seqlens_k total_sequence_length cos_cache? sin_cache? "
     "position_ids? attention_bias? head_sink? k_scale? v_scale?",
     "output present_key present_value output_qk?",
     "do_rotary k_quant_type kv_cache_bit_width kv_num_heads local_window_size num_heads qk_output "
     "rotary_interleaved scale smooth_softmax softcap v_quant_type",
     "Attention in which groups of query heads share keys and values. The cache that it gives is as long as "
     "the past or the total length, whichever is more."},
    {microsoft, "Inverse", "X", "Y", "", "Inverts square matrices."},
    {microsoft, "LongformerAttention", "input weight bias mask global_weight global_bias global", "output",
     "num_heads window", "Attention within a sliding window, and to global tokens."},
    {microsoft, "MatMulBnb4", "A B absmax", "Y", "K N block_size quant_type training_mode transB",
     "Multiplies by a K×N matrix that is packed at 4 bits in the way of bitsandbytes."},
    {microsoft, "MatMulInteger16", "A B", "Y", "", "A matrix product of 16-bit integers."},
    {microsoft, "MatMulIntegerToFloat", "A B a_scale b_scale a_zero_point? b_zero_point? bias?", "Y", "",
     "A matrix product of quantized integers, scaled to floats."},
    {microsoft, "MatMulNBits", "A B scales zero_points? g_idx? bias?", "Y",
     "K N accuracy_level bits block_size",
     "Multiplies by a K×N matrix that is quantized in blocks and packed at a few bits for each weight."},
    {microsoft, "MaxpoolWithMask", "X M", "Y", "auto_pad kernel_shape pads storage_order strides",
     "Max pooling that leaves out masked positions."},
    {microsoft, "MoE",
     "input router_probs fc1_experts_weights fc1_experts_bias? fc2_experts_weights fc2_experts_bias? "
     "fc3_experts_weights? fc3_experts_bias?",
     "output",
     "activation_alpha activation_beta activation_type k normalize_routing_weights swiglu_fusion "
     "swiglu_limit use_sparse_mixer",
     "A mixture of experts: routes each token to k feed-forward networks and adds their results."},
    {microsoft, "MulInteger", "A A_zero_point? B B_zero_point?", "C", "",
     "Multiplies quantized integers element by element."},
    {microsoft, "MultiHeadAttention",
     "query key? value? bias? key_padding_mask? attention_bias? past_key? past_value? past_sequence_length? "
     "cache_indirection?",
     "output present_key? present_value? qk?", "mask_filter_value num_heads scale unidirectional",
     "Attends with several heads, on queries, keys and values that are projected already."},
    {microsoft, "NGramRepeatBlock", "input_ids scores", "scores_out", "ngram_size",
     "Masks the scores of tokens that would repeat an n-gram."},
    {microsoft, "NhwcConv", "X W B?", "Y", "auto_pad dilations group kernel_shape pads strides",
     "A convolution whose input and weight have their channels last."},
    {microsoft, "NhwcFusedConv", "X W B? Z?", "Y",
     "activation activation_params auto_pad dilations group kernel_shape pads strides",
     "A FusedConv whose input has its channels last."},
    {microsoft, "NhwcMaxPool", "x", "y", "auto_pad ceil_mode dilations kernel_shape pads strides",
     "Max pooling with the channels last."},
    {microsoft, "PackedAttention",
     "input weights bias token_offset cumulative_sequence_length attention_bias?", "output",
     "num_heads qkv_hidden_sizes scale", "Attention on tokens from which the padding has been removed."},
    {microsoft, "Pad", "data pads value?", "output", "mode", "Pads a tensor along each axis."},
    {microsoft, "QAttention",
     "input weight bias input_scale weight_scale mask_index? input_zero_point? weight_zero_point? past?",
     "output present?",
     "do_rotary mask_filter_value num_heads past_present_share_buffer scale unidirectional",
     "Attention with a quantized input and weight."},
    {microsoft, "QEmbedLayerNormalization",
     "input_ids segment_ids? word_embedding_quant position_embedding_quant segment_embedding? gamma_quant "
     "beta_quant mask? word_embedding_scale position_embedding_scale segment_embedding_scale? gamma_scale "
     "beta_scale word_embedding_zero_point position_embedding_zero_point segment_embedding_zero_point? "
     "gamma_zero_point beta_zero_point",
     "layernorm_out mask_index_out", "epsilon", "EmbedLayerNormalization with quantized tables."},
    {microsoft, "QGemm", "A a_scale a_zero_point B b_scale b_zero_point C? y_scale? y_zero_point?", "Y",
     "alpha transA transB",
     "A Gemm of quantized matrices. It gives float32 unless it has a scale for its output."},
    {microsoft, "QLinearAdd", "A A_scale A_zero_point? B B_scale B_zero_point? C_scale C_zero_point?", "C",
     "", "Adds two quantized tensors."},
    {microsoft, "QLinearAveragePool", "X x_scale x_zero_point? y_scale y_zero_point?", "Y",
     "auto_pad ceil_mode channels_last count_include_pad kernel_shape pads strides",
     "Average pooling of a quantized tensor."},
    {microsoft, "QLinearConcat", "Y_scale Y_zero_point inputs*", "Y", "axis",
     "Joins quantized tensors, each of which is followed by its scale and zero point."},
    {microsoft, "QLinearConv", "x x_scale x_zero_point w w_scale w_zero_point y_scale y_zero_point B?", "y",
     "auto_pad channels_last dilations group kernel_shape pads strides",
     "A quantized convolution, which may have its channels last."},
    {microsoft, "QLinearGlobalAveragePool", "X x_scale x_zero_point y_scale y_zero_point", "Y",
     "channels_last", "Global average pooling of a quantized tensor."},
    {microsoft, "QLinearLeakyRelu", "X X_scale X_zero_point? Y_scale Y_zero_point?", "Y", "alpha",
     "LeakyRelu of a quantized tensor."},
    {microsoft, "QLinearMul", "A A_scale A_zero_point? B B_scale B_zero_point? C_scale C_zero_point?", "C",
     "", "Multiplies two quantized tensors element by element."},
    {microsoft, "QLinearReduceMean", "data data_scale data_zero_point? reduced_scale reduced_zero_point?",
     "reduced", "axes keepdims", "The mean of a quantized tensor along some axes."},
    {microsoft, "QLinearSigmoid", "X X_scale X_zero_point? Y_scale Y_zero_point?", "Y", "",
     "The sigmoid of a quantized tensor."},
    {microsoft, "QLinearSoftmax", "X X_scale x_zero_point? y_scale y_zero_point", "Y", "axis opset",
     "The softmax of a quantized tensor."},
    {microsoft, "QLinearWhere",
     "condition X x_scale x_zero_point Y y_scale y_zero_point z_scale z_zero_point", "Z", "",
     "Chooses between two quantized tensors element by element."},
    {microsoft, "QMoE",
     "input router_probs fc1_experts_weights fc1_scales fc1_experts_bias? fc2_experts_weights fc2_scales "
     "fc2_experts_bias? fc3_experts_weights? fc3_scales? fc3_experts_bias? fc1_zero_points? fc2_zero_points? "
     "fc3_zero_points? router_weights?",
     "output",
     "activation_alpha activation_beta activation_type block_size expert_weight_bits k "
     "normalize_routing_weights swiglu_fusion swiglu_limit use_sparse_mixer",
     "A mixture of experts with quantized weights."},
    {microsoft, "QuantizeLinear", "x y_scale y_zero_point?", "y", "axis",
     "Turns floats into integers of the zero point's type."},
    {microsoft, "QuickGelu", "X", "Y", "alpha", "x times the sigmoid of alpha times x."},
    {microsoft, "Range", "start limit delta?", "Y", "", "Numbers at equal steps."},
    {microsoft, "RelativePositionBias", "bias_table query_length key_length", "output",
     "is_bidirectional max_distance", "T5's bias for the distance between a query and a key."},
    {microsoft, "RotaryEmbedding", "input position_ids cos_cache sin_cache", "output",
     "interleaved is_packed_batching num_heads rotary_embedding_dim scale",
     "Rotates pairs of features by an angle that depends on the position."},
    {microsoft, "SkipGroupNorm", "X gamma beta skip bias?", "Y S?", "activation channels_last epsilon groups",
     "Adds a residual input and a bias, and normalizes groups of channels."},
    {microsoft, "SkipLayerNormalization", "input skip gamma beta? bias?",
     "output mean? inv_std_var? input_skip_bias_sum?", "epsilon",
     "Adds a residual input and a bias, and normalizes the last axis."},
    {microsoft, "SkipSimplifiedLayerNormalization", "input skip gamma bias?",
     "output mean? inv_std_var? input_skip_bias_sum?", "epsilon",
     "Adds a residual input and a bias, and divides by the root mean square of the last axis."},
    {microsoft, "TorchEmbedding", "weight indices padding_idx? scale_grad_by_freq?", "Y", "",
     "Looks rows up in a table."},
    {microsoft, "TransposeMatMul", "A B", "Y", "alpha transA transB", "An older name of FusedMatMul."},
    {microsoft, "Trilu", "X k?", "Y", "upper", "Keeps the upper or lower triangle of matrices."},
    {microsoft, "UnfoldTensor", "input", "output", "dim size step",
     "Gives each window along one axis, in a new last axis."},
    {microsoft, "Unique", "x", "y idx counts", "",
     "The distinct elements of a list in the order in which they appear, with their indices and counts."},
    {"", "LayerNormalization", "X Scale B?", "Y Mean? InvStdDev?", "axis epsilon stash_type",
     "Normalizes the last axes. ONNX has it from opset 17 on."},
    {"", "MemcpyFromHost", "X", "Y", "", "Copies a tensor to a device."},
    {"", "MemcpyToHost", "X", "Y", "", "Copies a tensor from a device."},
    {"", "SimplifiedLayerNormalization", "X scale", "Y inv_std_var?", "axis epsilon stash_type",
     "Divides by the root mean square of the last axes, and scales."},
});

} // namespace

std::span<const RuntimeOperator> runtimeOperators() {
    return operatorsOfRuntime;
}

const RuntimeOperator* findRuntimeOperator(std::string_view domain, std::string_view type) {
    const auto* found = std::ranges::find_if(operatorsOfRuntime, [&](const RuntimeOperator& op) {
        return op.type == type && op.domain == domain;
    });
    return found == operatorsOfRuntime.end() ? nullptr : found;
}

std::vector<RuntimeOperator::Parameter> parametersIn(std::string_view list) {
    std::vector<RuntimeOperator::Parameter> parameters;
    for (const auto part : std::views::split(list, ' ')) {
        const std::string_view word(part.begin(), part.end());
        parameters.push_back(
            {word.substr(0, word.find_first_of("?*")), word.ends_with('?'), word.ends_with('*')});
    }
    return parameters;
}

} // namespace opscope
