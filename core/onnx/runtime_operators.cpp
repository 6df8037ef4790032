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
    {microsoft, "BeamSearch",
     "input_ids max_length min_length? num_beams num_return_sequences length_penalty? repetition_penalty? "
     "vocab_mask? prefix_vocab_mask? attention_mask? decoder_input_ids? logits_processor?",
     "sequences sequences_scores? scores?",
     "decoder decoder_start_token_id early_stopping encoder eos_token_id init_decoder model_type "
     "no_repeat_ngram_size pad_token_id vocab_size",
     "Generates tokens with a decoder, and follows the most likely few sequences at each step."},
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
    {microsoft, "CausalConvWithState", "input weight bias? past_state?", "output present_state",
     "activation ndim",
     "Convolves each channel over earlier positions only, and hands the last of them on to the next call."},
    {microsoft, "ConvTransposeWithDynamicPads", "X W Pads? B?", "Y",
     "auto_pad dilations group kernel_shape output_padding strides",
     "A ConvTranspose that takes its pads from an input."},
    {microsoft, "CropAndResize", "X rois batch_indices crop_size", "Y", "extrapolation_value mode",
     "Cuts regions out of images and resizes them to one size."},
    {microsoft, "DecoderMaskedMultiHeadAttention",
     "query key? value? mask_index? attention_bias? past_key? past_value? past_sequence_length? beam_width? "
     "cache_indirection? bias?",
     "output present_key? present_value? qk?",
     "mask_filter_value num_heads output_qk past_present_share_buffer scale",
     "MultiHeadAttention for one new token, with a cache of fixed length."},
    {microsoft, "DecoderMaskedSelfAttention",
     "input weights bias mask_index? past attention_bias? past_sequence_length beam_width? "
     "cache_indirection?",
     "output present", "do_rotary mask_filter_value num_heads past_present_share_buffer scale",
     "Attention for one new token, with a cache of fixed length."},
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
    {microsoft, "GemmFloat8", "A B C? scaleA? scaleB? scaleY?", "Y",
     "activation alpha beta dtype transA transB", "A Gemm whose factors may be scaled 8-bit floats."},
    {microsoft, "GemmaRotaryEmbedding", "emb q q_rot k k_rot", "output1 output2", "",
     "Rotates queries and keys by given angles, as Gemma does."},
    {microsoft, "GreedySearch",
     "input_ids max_length min_length? repetition_penalty? vocab_mask? prefix_vocab_mask? attention_mask?",
     "sequences",
     "decoder decoder_start_token_id encoder eos_token_id init_decoder model_type no_repeat_ngram_size "
     "pad_token_id vocab_size",
     "Generates tokens with a decoder, and takes the most likely one at each step."},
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
    {microsoft, "LinearAttention", "query key value past_state? decay? beta?", "output present_state",
     "chunk_size kv_num_heads q_num_heads scale update_rule",
     "Attention that keeps a state of fixed size in place of all keys and values."},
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
    {microsoft, "MurmurHash3", "X", "Y", "positive seed", "A 32-bit hash of each element."},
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
    {microsoft, "PackedMultiHeadAttention",
     "query key? value? bias? token_offset cumulative_sequence_length attention_bias?", "output",
     "mask_filter_value num_heads scale",
     "MultiHeadAttention on tokens from which the padding has been removed."},
    {microsoft, "Pad", "data pads value?", "output", "mode", "Pads a tensor along each axis."},
    {microsoft, "PagedAttention",
     "query key? value? key_cache value_cache cumulative_sequence_length past_seqlens block_table cos_cache? "
     "sin_cache?",
     "output key_cache_out? value_cache_out?",
     "do_rotary kv_num_heads local_window_size num_heads rotary_interleaved scale softcap",
     "Attention by groups of heads, with a cache that lies in blocks which a table assigns to the "
     "sequences."},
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
     "A Gemm of quantized matrices. It gives float32 unless it has a zero point for its output."},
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
    {microsoft, "RemovePadding", "input sequence_token_count",
     "output token_offset cumulated_seq_len max_seq_len", "",
     "Puts the real tokens of a padded batch into one list, and tells where each came from."},
    {microsoft, "RestorePadding", "input token_offset", "output", "", "Undoes RemovePadding."},
    {microsoft, "RotaryEmbedding", "input position_ids cos_cache sin_cache", "output",
     "interleaved is_packed_batching num_heads rotary_embedding_dim scale",
     "Rotates pairs of features by an angle that depends on the position."},
    {microsoft, "Sampling",
     "input_ids max_length min_length? repetition_penalty? vocab_mask? prefix_vocab_mask? attention_mask? "
     "presence_mask? seed?",
     "sequences filtered_logits?",
     "custom decoder decoder_start_token_id encoder eos_token_id filter_value init_decoder "
     "min_tokens_to_keep model_type no_repeat_ngram_size pad_token_id presence_penalty temperature top_p "
     "vocab_size",
     "Generates tokens with a decoder, and draws each by chance."},
    {microsoft, "SkipGroupNorm", "X gamma beta skip bias?", "Y S?", "activation channels_last epsilon groups",
     "Adds a residual input and a bias, and normalizes groups of channels."},
    {microsoft, "SkipLayerNormalization", "input skip gamma beta? bias?",
     "output mean? inv_std_var? input_skip_bias_sum?", "epsilon",
     "Adds a residual input and a bias, and normalizes the last axis."},
    {microsoft, "SkipSimplifiedLayerNormalization", "input skip gamma bias?",
     "output mean? inv_std_var? input_skip_bias_sum?", "epsilon",
     "Adds a residual input and a bias, and divides by the root mean square of the last axis."},
    {microsoft, "SparseAttention",
     "query key? value? past_key past_value block_row_indices block_col_indices total_sequence_length "
     "key_total_sequence_lengths cos_cache? sin_cache?",
     "output present_key present_value",
     "do_rotary kv_num_heads num_heads rotary_interleaved scale sparse_block_size",
     "Attention by groups of heads, to chosen blocks of positions only."},
    {microsoft, "TorchEmbedding", "weight indices padding_idx? scale_grad_by_freq?", "Y", "",
     "Looks rows up in a table."},
    {microsoft, "TransposeMatMul", "A B", "Y", "alpha transA transB", "An older name of FusedMatMul."},
    {microsoft, "Trilu", "X k?", "Y", "upper", "Keeps the upper or lower triangle of matrices."},
    {microsoft, "UnfoldTensor", "input", "output", "dim size step",
     "Gives each window along one axis, in a new last axis."},
    {microsoft, "Unique", "x", "y idx counts", "",
     "The distinct elements of a list in the order in which they appear, with their indices and counts."},
    {microsoft, "WhisperBeamSearch",
     "input_ids max_length min_length? num_beams num_return_sequences length_penalty? repetition_penalty? "
     "vocab_mask? prefix_vocab_mask? attention_mask? decoder_input_ids? logits_processor? "
     "cross_qk_layer_head? extra_decoding_ids? temperature?",
     "sequences sequences_scores? scores? cross_qk? non_speech_probs?",
     "beginning_timestamp_token_id decoder decoder_output_cross_qk decoder_start_token_id early_stopping "
     "encoder eos_token_id init_decoder model_type no_repeat_ngram_size no_speech_token_id "
     "no_timestamps_token_id pad_token_id start_of_lm_token_id transcribe_token_id translate_token_id "
     "vocab_size",
     "BeamSearch for Whisper, which starts from the features of a sound."},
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
