export { FloatControls } from '../semantics/float-controls';
